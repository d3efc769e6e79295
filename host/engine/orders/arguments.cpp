#include "host/engine/orders/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/text/nearest_name.hpp"
#include "core/text/utf8.hpp"
#include "host/engine/orders/words.hpp"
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
  ArgumentReader(const Command& command, const vm::Image& image, const Vocabulary& vocabulary, Finder& finder)
      : command_(command), image_(image), program_(vocabulary.program()), vocabulary_(vocabulary), finder_(finder) {}

  std::vector<vm::Value> readAll(Words words) {
    std::vector<vm::Value> values;
    values.reserve(command_.parameters.size());
    for (const Parameter& parameter : command_.parameters) values.push_back(read(parameter, words));
    if (!words.done()) {
      throw Refusal(
          fmt::format("{} is more than {} takes; write {}", echo(words.remaining()), echo(command_.name), usage()));
    }
    return values;
  }

 private:
  vm::Value read(const Parameter& parameter, Words& words) {
    const Type& type = program_.types[parameter.type];
    if (words.done() && parameter.fallback != kNone) {
      return vm::Value::of(image_.constant(parameter.fallback), type.onHeap());
    }
    if (type.kind == TypeKind::List) return readList(parameter, program_.types[type.element], words);
    if (words.done()) throw Refusal(fmt::format("`{}` is missing; write {}", parameter.name, usage()));
    const bool takesRest =
        &parameter == &command_.parameters.back() && (type.kind == TypeKind::String || type.kind == TypeKind::Object);
    return readItem(parameter, type, takesRest ? words.rest() : words.next());
  }

  vm::Value readList(const Parameter& parameter, const Type& itemType, Words& words) {
    vm::Local list;
    while (!words.done()) {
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
      constexpr auto kLimit = static_cast<double>(kLargestNumber);
      return std::clamp(whole ? static_cast<double>(value) : vm::asFloat(value), -kLimit, kLimit);
    };
    const double lowest = bound(parameter.lowest, 0);
    const double highest = bound(parameter.highest, kLargestNumber);
    if (*number < 0 && parameter.lowest == kNone)
      throw Refusal(fmt::format("`{}` may not be negative", parameter.name));
    if (*number < lowest || *number > highest || std::abs(*number) > kLargestNumber) {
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

  vm::Slot readEnum(const Type& type, std::string_view text) const {
    const WordList& values = vocabulary_.enumValues(type.declaration);
    if (const std::optional<size_t> value = values.find(text)) return static_cast<vm::Slot>(*value);
    std::string hint = suggestion(nearestName(text, values.words()));
    if (hint.empty() && values.words().size() <= kMostListed) {
      hint = fmt::format("; choose from {}", fmt::join(values.words(), ", "));
    }
    throw Refusal(fmt::format("there is no {} {}{}", program_.enums[type.declaration].name, echo(text), hint));
  }

  vm::Ref readObject(const Type& type, Word word) {
    const ObjectType& wanted = program_.objectTypes[type.declaration];
    const std::string_view name = word.quoted ? word.text : word.text.substr(0, word.text.find_last_not_of(" ,") + 1);
    std::span<const Listed> found = finder_.find(word.text, wanted.classes);
    if (found.empty() && name != word.text) found = finder_.find(name, wanted.classes);
    if (found.size() == 1) return found.front().object;
    if (found.empty()) {
      throw UnknownName(fmt::format("{} {} {}{}", finder_.wordsForUnseen(), wanted.name, echo(name),
                                    suggestion(finder_.nearest(name, wanted.classes))));
    }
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
    for (const Parameter& parameter : command_.parameters) {
      if (program_.types[parameter.type].kind == TypeKind::List) {
        text += " [" + parameter.name + "...]";
      } else {
        text += parameter.fallback == kNone ? " <" + parameter.name + '>' : " [" + parameter.name + ']';
      }
    }
    return text + '`';
  }

  const Command& command_;
  const vm::Image& image_;
  const Program& program_;
  const Vocabulary& vocabulary_;
  Finder& finder_;
};

}  // namespace

std::vector<vm::Value> readArguments(const Command& command, std::string_view text, const vm::Image& image,
                                     const Vocabulary& vocabulary, Finder& finder) {
  return ArgumentReader(command, image, vocabulary, finder).readAll(Words(text));
}

}  // namespace pbml::host
