#include "host/engine/names/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/ranges.h>
#include <span>
#include "core/text/names.hpp"
#include "core/text/nearest_name.hpp"
#include "core/text/utf8.hpp"
#include "host/engine/rules/words.hpp"
#include "vm/choices/terms.hpp"
#include "vm/value/list.hpp"
#include "vm/value/string.hpp"

namespace pbml::host {
namespace {

/// The words for false and true, in turn.
constexpr std::array<std::string_view, 6> kBooleanWords = {"no", "yes", "off", "on", "false", "true"};
/// The most choices or namesakes that a refusal lists.
constexpr size_t kMostListed = 8;

/// A number without its sign, which a word processor may have made a dash.
struct SignedText {
  std::string_view digits;
  bool negative = false;
};

SignedText splitSign(std::string_view text) {
  for (const std::string_view sign : {"-", "+", "\u2212", "\u2013"}) {
    if (text.starts_with(sign)) return {text.substr(sign.size()), sign != "+"};
  }
  return {text};
}

constexpr bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

/// Every number that an order may hold is exact as a float. One beyond all floats is infinite.
std::optional<double> parseNumber(std::string_view text, bool whole) {
  const SignedText number = splitSign(text);
  double size = 0;
  if (const std::optional<int64_t> count = parseCount(number.digits)) {
    size = static_cast<double>(*count);
  } else {
    if (number.digits.empty() || !(isDigit(number.digits[0]) || number.digits[0] == '.')) return std::nullopt;
    if (whole && !std::ranges::all_of(number.digits, isDigit)) return std::nullopt;
    const char* const end = number.digits.data() + number.digits.size();
    const std::from_chars_result result = std::from_chars(number.digits.data(), end, size);
    if (result.ptr != end) return std::nullopt;
    if (result.ec != std::errc()) size = HUGE_VAL;
  }
  return number.negative && size != 0 ? -size : size;
}

class ArgumentReader {
 public:
  ArgumentReader(vm::Reading& reading, const ArgumentContext& context)
      : reading_(reading),
        command_(*reading.command),
        image_(context.image),
        program_(context.vocabulary.program()),
        vocabulary_(context.vocabulary),
        finder_(context.finder),
        bound_(context.bound),
        finderOfNow_(context.finderOfNow) {}

  vm::Value readOne(size_t index, Word word) {
    const Parameter& parameter = command_.parameters[parameterIndex_ = index];
    return readItem(parameter, program_.types[vm::itemTypeOf(program_, parameter)], word);
  }

  void readAll(Words words) {
    mayLeaveNamesakes_ = true;
    reading_.arguments.reserve(command_.parameters.size());
    for (parameterIndex_ = command_.filled; parameterIndex_ < command_.parameters.size(); ++parameterIndex_) {
      if (words.done()) reading_.firstOmitted = std::min(reading_.firstOmitted, static_cast<uint32_t>(parameterIndex_));
      reading_.arguments.push_back(read(command_.parameters[parameterIndex_], words));
    }
    if (!words.done()) {
      throw Refusal(
          fmt::format("{} is more than {} takes; write {}", echo(words.remaining()), echo(command_.name), usage()));
    }
  }

 private:
  vm::Value read(const Parameter& parameter, Words& words) {
    const Type& type = program_.types[parameter.type];
    if (words.done() && parameter.fallback != kNone) {
      return vm::Value::of(image_.constant(parameter.fallback), type.onHeap());
    }
    if (type.kind == TypeKind::List) return readList(parameter, program_.types[type.element], words);
    if (words.done()) throw Refusal(fmt::format("`{}` is missing; write {}", parameter.name, usage()));
    const bool takesRest = &parameter == &command_.parameters.back() &&
                           (type.kind == TypeKind::String || type.kind == TypeKind::Object ||
                            (type.kind == TypeKind::Enum && findEnum(type, words.remaining())));
    return readItem(parameter, type, takesRest ? words.rest() : words.next());
  }

  vm::Value readList(const Parameter& parameter, const Type& itemType, Words& words) {
    vm::Local list;
    for (; !words.done(); ++itemIndex_) {
      const Word word = words.next();
      if (itemType.kind == TypeKind::String) {
        const vm::Local item(readString(parameter, word.text));
        vm::pushItem(*list, *item, true);
      } else {
        vm::pushItem(*list, readItem(parameter, itemType, word).slot(), false);
      }
    }
    return vm::Value::cell(list.take());
  }

  vm::Value readItem(const Parameter& parameter, const Type& type, Word word) {
    switch (type.kind) {
      case TypeKind::Int: return vm::Value::plain(static_cast<int64_t>(readNumber(parameter, word.text, true)));
      case TypeKind::Float: return vm::Value::plain(vm::fromFloat(readNumber(parameter, word.text, false)));
      case TypeKind::Boolean: return vm::Value::plain(readBoolean(parameter, word.text));
      case TypeKind::Enum: return vm::Value::plain(readEnum(type, word.text));
      case TypeKind::Object: return vm::Value::plain(readObject(type, word));
      default: return vm::Value::cell(readString(parameter, word.text));
    }
  }

  double readNumber(const Parameter& parameter, std::string_view text, bool whole) const {
    const std::optional<double> number = parseNumber(text, whole);
    if (!number) {
      throw Refusal(fmt::format("`{}` must be a {}number, not {}", parameter.name, whole ? "whole " : "", echo(text)));
    }
    const auto bound = [&](ConstantId constant, double otherwise) {
      if (constant == kNone) return otherwise;
      const vm::Slot value = image_.constant(constant);
      constexpr auto kLimit = static_cast<double>(vm::kLargestArgument);
      return std::clamp(whole ? static_cast<double>(value) : vm::asFloat(value), -kLimit, kLimit);
    };
    const double lowest = bound(parameter.lowest, hasDomain() ? -vm::kLargestArgument : 0);
    const double highest = bound(parameter.highest, vm::kLargestArgument);
    if (*number < 0 && parameter.lowest == kNone && !hasDomain())
      throw Refusal(fmt::format("`{}` may not be negative", parameter.name));
    if (*number < lowest || *number > highest || std::abs(*number) > vm::kLargestArgument) {
      throw Refusal(fmt::format("`{}` must be from {} to {}, not {}", parameter.name, lowest, highest, echo(text)));
    }
    return *number;
  }

  static vm::Slot readBoolean(const Parameter& parameter, std::string_view text) {
    const auto* const found = std::ranges::find(kBooleanWords, keyOf(text));
    if (found != kBooleanWords.end()) return (found - kBooleanWords.begin()) % 2;
    throw Refusal(fmt::format("`{}` must be yes or no, not {}{}", parameter.name, echo(text),
                              suggestion(nearestName(text, kBooleanWords))));
  }

  /// By its name, by a title such as `Code of Laws`, or by its `was`, which keeps older standing orders working.
  std::optional<size_t> findEnum(const Type& type, std::string_view text) const {
    const WordList& values = vocabulary_.enumValues(type.declaration);
    if (const std::optional<size_t> value = values.find(text)) return value;
    const std::string key = keyOf(nameFromWords(text));
    if (key.empty()) return std::nullopt;
    if (const std::optional<size_t> value = values.find(nameFromWords(text))) return value;
    const std::vector<std::string>& formerNames = program_.enums[type.declaration].formerNames;
    const auto former = std::ranges::find_if(formerNames, [&](const std::string& name) { return hasKey(name, key); });
    return former == formerNames.end() ? std::nullopt
                                       : std::optional(static_cast<size_t>(former - formerNames.begin()));
  }

  vm::Slot readEnum(const Type& type, std::string_view text) const {
    if (const std::optional<size_t> value = findEnum(type, text)) return static_cast<vm::Slot>(*value);
    const WordList& values = vocabulary_.enumValues(type.declaration);
    std::string hint = suggestion(nearestName(text, values.words()));
    if (hint.empty() && values.words().size() <= kMostListed) {
      hint = fmt::format("; choose from {}", fmt::join(values.words(), ", "));
    }
    throw Refusal(fmt::format("there is no {} {}{}", program_.enums[type.declaration].name, echo(text), hint));
  }

  vm::Ref readObject(const Type& type, Word word) {
    const ObjectType& wanted = program_.objectTypes[type.declaration];
    if (bound_ == nullptr) return findObject(wanted, word).object;
    // One name may stand for objects of two types in one order, so the key says whose parameter it is.
    std::string key = fmt::format("{} {}", parameterIndex_, keyOf(word.text));
    const auto place = std::ranges::lower_bound(*bound_, key, {}, &BoundName::key);
    if (place == bound_->end() || place->key != key) {
      const Listed found = findObject(wanted, word);
      if (found.type != kNone && parseCount(word.text) != found.id) bound_->insert(place, {std::move(key), found.id});
      return found.object;
    }
    const std::optional<Listed> kept = finder_.withId(place->id);
    if (kept && finder_.isOf(*kept, wanted.classes)) return kept->object;
    throw UnknownName(fmt::format("the {} that {} meant when you gave this order is gone or out of sight", wanted.name,
                                  echo(word.text)));
  }

  Listed findObject(const ObjectType& wanted, Word word) {
    const std::string_view name = word.quoted ? word.text : word.text.substr(0, word.text.find_last_not_of(" ,") + 1);
    std::span<const Listed> found = finder_.find(word, wanted.classes);
    if (found.empty() && name != word.text) found = finder_.find({name}, wanted.classes);
    if (found.empty() && hasDomain() && finderOfNow_) found = finderOfNow_().find(word, wanted.classes);
    if (found.size() == 1) return found.front();
    if (found.empty()) {
      throw UnknownName(fmt::format("{} {} {}{}", finder_.wordsForUnseen(), wanted.name, echo(name),
                                    finder_.hintFor(name, wanted.classes)));
    }
    if (hasDomain() && mayLeaveNamesakes_) {
      reading_.namesakes.push_back({static_cast<uint32_t>(parameterIndex_), itemIndex_, finder_.objectsOf(found)});
      return {};
    }
    if (const std::optional<Listed> own = finder_.onlyOwnAmong(found)) return *own;
    std::vector<int64_t> ids;
    for (const Listed& listed : found.first(std::min(found.size(), kMostListed))) ids.push_back(listed.id);
    throw UnknownName(fmt::format("more than one {} is called {}; give its number instead: {}{}", wanted.name,
                                  echo(name), fmt::join(ids, ", "), found.size() > ids.size() ? ", ..." : ""));
  }

  static vm::Slot readString(const Parameter& parameter, std::string_view text) {
    if (text.size() > kLongestString && countCodePoints(text) > kLongestString) {
      throw Refusal(fmt::format("`{}` is longer than the limit of {} characters", parameter.name, kLongestString));
    }
    return vm::makeString(text);
  }

  /// `buy <item> [n]`.
  std::string usage() const {
    std::string text = '`' + command_.name;
    for (const Parameter& parameter : std::span(command_.parameters).subspan(command_.filled)) {
      if (program_.types[parameter.type].kind == TypeKind::List) {
        text += " [" + parameter.name + "...]";
      } else {
        text += parameter.fallback == kNone ? " <" + parameter.name + '>' : " [" + parameter.name + ']';
      }
    }
    return text + '`';
  }

  bool hasDomain() const { return command_.parameters[parameterIndex_].domain != kNone; }

  vm::Reading& reading_;
  const Command& command_;
  const vm::Image& image_;
  const Program& program_;
  const Vocabulary& vocabulary_;
  Finder& finder_;
  std::vector<BoundName>* bound_;
  const std::function<Finder&()>& finderOfNow_;
  size_t parameterIndex_ = 0;
  uint32_t itemIndex_ = 0;
  /// Whether a domain will get to choose among them.
  bool mayLeaveNamesakes_ = false;
};

}  // namespace

void readArguments(vm::Reading& reading, std::string_view text, const ArgumentContext& context) {
  ArgumentReader(reading, context).readAll(Words(text));
}

vm::Value readArgument(const Command& command, size_t parameter, Word word, const ArgumentContext& context) {
  vm::Reading reading{&command, nullptr, {}};
  return ArgumentReader(reading, context).readOne(parameter, word);
}

}  // namespace pbml::host
