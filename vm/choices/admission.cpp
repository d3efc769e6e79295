#include "vm/choices/admission.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <span>
#include "core/text/terminal_text.hpp"
#include "core/text/typed_text.hpp"
#include "vm/choices/appearance.hpp"
#include "vm/value/list.hpp"
#include "vm/value/string.hpp"
#include "vm/world/scrubber.hpp"

namespace pbml::vm {
namespace {

std::string countOfItems(int64_t count) { return fmt::format("{} item{}", count, count == 1 ? "" : "s"); }

}  // namespace

std::optional<std::string> Admission::judge(Ref player, Ref subject, const Reading& reading) {
  const Command& command = *reading.command;
  player_ = player;
  arguments_.clear();
  for (const Parameter& parameter : command.parameters) {
    Slot value = reading.arguments[arguments_.size()].slot();
    if (!machine_.linked.referents[parameter.type].empty())
      Scrubber(machine_.linked, machine_.world).scrub(parameter.type, value);
    arguments_.push_back(Value::of(value, machine_.state.program.types[parameter.type].onHeap()));
  }
  Terms terms(machine_, subject, command);
  const auto filled = std::span(arguments_).first(command.filled);
  if (!terms.guardHolds(filled)) return terms.guardReason(filled);
  for (uint32_t index = command.filled; index < command.parameters.size(); ++index) {
    if (std::optional<std::string> objection = judgeArgument(terms, reading, index)) return objection;
  }
  return std::nullopt;
}

std::optional<std::string> Admission::judgeArgument(Terms& terms, const Reading& reading, uint32_t index) {
  const Program& program = machine_.state.program;
  const Command& command = *reading.command;
  const Parameter& parameter = command.parameters[index];
  if (!parameter.isRestricted() || (index >= reading.firstOmitted && parameter.fallback != kNone)) return std::nullopt;
  const Slot argument = arguments_[index].slot();
  const bool isList = program.types[parameter.type].kind == TypeKind::List;
  const std::span<const Slot> given = isList ? itemsOf(argument) : std::span(&argument, 1);
  items_.assign(given.begin(), given.end());

  const auto earlier = std::span(arguments_).first(index);
  const bool hasValuesToTest = parameter.domain != kNone && !items_.empty();
  if (hasValuesToTest || command.isQuestion()) {
    terms.findDomain(earlier, domain_);
  } else {
    terms.findCount(earlier, domain_);
  }
  // This lowers a question's count.
  if (command.isQuestion()) keepNameable(machine_, player_, command, parameter, domain_);
  if (std::optional<std::string> objection = isList ? judgeCount(parameter, items_.size()) : std::nullopt)
    return objection;
  if (!hasValuesToTest) return std::nullopt;
  if (domain_.kind == Domain::Kind::Range) return takeFromRange(command, parameter);
  if (std::optional<std::string> objection = takeItems(reading, index)) return objection;
  const bool onHeap = program.types[itemTypeOf(program, parameter)].onHeap();
  arguments_[index] = isList ? Value::cell(makeList(items_, onHeap)) : Value::of(items_.front(), onHeap);
  return std::nullopt;
}

std::optional<std::string> Admission::judgeCount(const Parameter& parameter, size_t count) const {
  const int64_t least = domain_.leastCount;
  const int64_t most = domain_.mostCount;
  if (std::cmp_less_equal(least, count) && std::cmp_less_equal(count, most)) return std::nullopt;
  if (least > most) return fmt::format("no number of items would do for `{}` now", parameter.name);
  return fmt::format("`{}` takes {}{}, not {}", parameter.name, least == most ? "" : fmt::format("{} to ", least),
                     countOfItems(most), count);
}

std::optional<std::string> Admission::takeFromRange(const Command& command, const Parameter& parameter) {
  std::ranges::sort(items_);
  if (items_.front() < domain_.first || items_.back() >= domain_.end) return notInDomain(command, parameter);
  const auto repeated = std::ranges::adjacent_find(items_);
  if (repeated == items_.end()) return std::nullopt;
  return fmt::format("`{}` can take {} only once", parameter.name, *repeated);
}

std::optional<std::string> Admission::takeItems(const Reading& reading, uint32_t index) {
  const Parameter& parameter = reading.command->parameters[index];
  const TypeId type = itemTypeOf(machine_.state.program, parameter);
  left_ = domain_.values;
  auto namesakes = std::ranges::find(reading.namesakes, index, &Namesakes::parameter);
  for (size_t item = 0; item < items_.size(); ++item) {
    if (namesakes != reading.namesakes.end() && namesakes->parameter == index && namesakes->item == item) {
      if (std::optional<std::string> objection = chooseNamesake(parameter, *namesakes++, items_[item]))
        return objection;
    }
    const size_t place = findValue(type, items_[item]);
    if (place == left_.size()) return notInDomain(*reading.command, parameter);
    items_[item] = left_[place];
    left_.erase(left_.begin() + static_cast<ptrdiff_t>(place));
  }
  return std::nullopt;
}

size_t Admission::findValue(TypeId type, Slot value) const {
  const auto placeOf = [&](const auto& fits) {
    return static_cast<size_t>(std::ranges::find_if(left_, fits) - left_.begin());
  };
  if (type == kFloatType) return placeOf([&](Slot each) { return asFloat(each) == asFloat(value); });
  if (type != kStringType) return placeOf([&](Slot each) { return each == value; });
  const size_t exact = placeOf([&](Slot each) { return asText(each) == asText(value); });
  if (exact != left_.size()) return exact;
  const std::string key = keyOf(asText(value));
  return placeOf([&](Slot each) { return hasKey(asText(each), key); });
}

// It leaves `chosen` null if none is in the domain.
std::optional<std::string> Admission::chooseNamesake(const Parameter& parameter, const Namesakes& namesakes,
                                                     Ref& chosen) {
  std::vector<Ref> fitting;
  std::ranges::copy_if(left_, std::back_inserter(fitting),
                       [&](Ref object) { return std::ranges::binary_search(*namesakes.objects, object); });
  if (fitting.empty()) return std::nullopt;
  chosen = fitting.front();
  if (std::ranges::all_of(fitting,
                          [&](Ref other) { return other == chosen || lookAlike(machine_, player_, chosen, other); }))
    return std::nullopt;
  return fmt::format("that name fits several that differ; for `{}`, give the number of one: {}", parameter.name,
                     listValues(itemTypeOf(machine_.state.program, parameter), fitting));
}

// The value that was given is not repeated: that it is null would tell what has become of an object out of sight.
std::string Admission::notInDomain(const Command& command, const Parameter& parameter) {
  const Program& program = machine_.state.program;
  keepNameable(machine_, player_, command, parameter, domain_);
  const bool isList = program.types[parameter.type].kind == TypeKind::List;
  if (domain_.size() == 0) return fmt::format("there is nothing to choose for `{}` now", parameter.name);
  if (domain_.kind == Domain::Kind::Range) {
    return fmt::format("{}`{}` must be {}{}", isList ? "each of " : "", parameter.name,
                       domain_.size() == 1 ? "" : fmt::format("from {} to ", domain_.first), domain_.end - 1);
  }
  return fmt::format("`{}` must be {}: {}", parameter.name, isList ? "taken from" : "one of",
                     listValues(itemTypeOf(program, parameter), domain_.values));
}

std::string Admission::listValues(TypeId type, std::span<const Slot> values) {
  constexpr size_t kMostListed = 10;
  constexpr size_t kLongestLabel = 100;
  std::string text;
  for (const Slot& value : values.first(std::min(values.size(), kMostListed))) {
    if (&value != values.data()) text += ", ";
    text += abbreviate(labelOf(machine_, player_, type, value), kLongestLabel);
  }
  if (values.size() > kMostListed) text += fmt::format(" and {} more", values.size() - kMostListed);
  return text;
}

}  // namespace pbml::vm
