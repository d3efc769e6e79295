#include "vm/choices/terms.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>
#include "core/text/terminal_text.hpp"
#include "vm/interp/visibility.hpp"
#include "vm/value/list.hpp"
#include "vm/value/string.hpp"

namespace pbml::vm {
namespace {

void setRange(Domain& domain, int64_t first, int64_t end) {
  domain.kind = Domain::Kind::Range;
  domain.first = std::clamp(first, -kLargestArgument, kLargestArgument + 1);
  domain.end = std::clamp(end, domain.first, kLargestArgument + 1);
}

/// Copies them, since the list may belong to an attribute that an order has assigned and that is yet to be undone.
void addStrings(Domain& domain, std::span<const Slot> strings) {
  std::unordered_map<std::string_view, Slot> copies;
  for (const Slot string : strings) {
    const auto [copy, isNew] = copies.try_emplace(asText(string));
    if (isNew) copy->second = domain.strings.emplace_back(Value::cell(makeString(copy->first))).slot();
    domain.values.push_back(copy->second);
  }
}

/// A question asks for no more items than there are.
void lowerCount(Domain& domain) {
  if (domain.implied && domain.size() > 0) return;
  domain.leastCount = std::min(domain.leastCount, domain.size());
  domain.mostCount = std::min(domain.mostCount, domain.size());
}

}  // namespace

Slot Terms::run(FunctionId term, std::span<const Value> arguments) {
  const Routine& routine = machine_.linked.routines[term];
  Slot* const frame = machine_.arguments();
  frame[0] = subject_;
  // A guard also takes the parameters that the player has yet to give, but does not read them.
  for (size_t index = 0; index + 1 < routine.source->parameterCount; ++index)
    frame[index + 1] = index < arguments.size() ? arguments[index].slot() : 0;
  machine_.budget = machine_.run(routine, machine_.budget);
  machine_.top = frame;
  if (machine_.budget == kFailed) throw NestedFailure{};
  return *frame;
}

bool Terms::guardHolds(std::span<const Value> filled) {
  return command_.guard == kNone || run(command_.guard, filled) != 0;
}

std::string Terms::guardReason(std::span<const Value> filled) {
  constexpr size_t kLongestQuote = 120;
  if (command_.guardReason != kNone) return std::string(asText(*Local(run(command_.guardReason, filled))));
  const Program& program = machine_.state.program;
  return fmt::format("`{}` is false",
                     abbreviate(program.sources.text(program.functions[command_.guard].span), kLongestQuote));
}

void Terms::findCount(std::span<const Value> earlier, Domain& domain) {
  const Parameter& parameter = command_.parameters[earlier.size()];
  domain.kind = Domain::Kind::Unlisted;
  domain.values.clear();
  domain.strings.clear();
  domain.implied = parameter.domain == kNone;
  domain.leastCount = 0;
  domain.mostCount = Domain::kNoLimit;
  if (parameter.leastCount == kNone) return;
  const int64_t least = run(parameter.leastCount, earlier);
  domain.mostCount = parameter.mostCount == kNone ? least : run(parameter.mostCount, earlier);
  domain.leastCount = std::max<int64_t>(least, 0);
  // An `ask` for fewer than no items asks for none, rather than lapsing.
  if (command_.isQuestion()) domain.mostCount = std::max<int64_t>(domain.mostCount, 0);
}

void Terms::findDomain(std::span<const Value> earlier, Domain& domain) {
  const Parameter& parameter = command_.parameters[earlier.size()];
  findCount(earlier, domain);
  if (domain.implied) return findImplied(parameter, domain);
  findDeclared(parameter, earlier, domain);
  if (command_.isQuestion()) lowerCount(domain);
}

void Terms::findDeclared(const Parameter& parameter, std::span<const Value> earlier, Domain& domain) {
  if (parameter.domainEnd != kNone) {
    const int64_t first = run(parameter.domain, earlier);
    return setRange(domain, first, run(parameter.domainEnd, earlier));
  }
  const Local list(run(parameter.domain, earlier));
  const std::span<const Slot> items = itemsOf(*list);
  const Program& program = machine_.state.program;
  const TypeKind kind = program.types[itemTypeOf(program, parameter)].kind;
  domain.kind = Domain::Kind::Values;
  if (kind == TypeKind::String) return addStrings(domain, items);
  domain.values.assign(items.begin(), items.end());
  if (kind == TypeKind::Object)
    std::erase_if(domain.values, [&](Ref object) { return object == kNull || !machine_.world.isLive(object); });
  if (kind == TypeKind::Int)
    std::erase_if(domain.values, [](Slot number) { return number < -kLargestArgument || number > kLargestArgument; });
}

void Terms::findImplied(const Parameter& parameter, Domain& domain) const {
  const Program& program = machine_.state.program;
  const Type& type = program.types[itemTypeOf(program, parameter)];
  if (type.kind == TypeKind::Boolean) setRange(domain, 0, 2);
  if (type.kind == TypeKind::Enum) setRange(domain, 0, std::ssize(program.enums[type.declaration].values));
  if (type.kind == TypeKind::Int && parameter.lowest != kNone) {
    const std::vector<Slot>& constants = machine_.linked.constants;
    setRange(domain, constants[parameter.lowest], std::min(constants[parameter.highest], kLargestArgument) + 1);
  }
  if (type.kind != TypeKind::Object) return;
  domain.kind = Domain::Kind::Values;
  for (const ClassId each : program.objectTypes[type.declaration].classes)
    std::ranges::copy(machine_.world.live(each), std::back_inserter(domain.values));
  std::ranges::sort(domain.values);
}

void keepNameable(Machine& machine, Ref player, const Command& command, const Parameter& parameter, Domain& domain) {
  const Program& program = machine.state.program;
  const World& world = machine.world;
  const Type& type = program.types[itemTypeOf(program, parameter)];
  if (type.kind == TypeKind::Object) {
    const auto isKnown = [&](Ref object) {
      if ((command.isQuestion() && !domain.implied) || sees(machine, player, object)) return true;
      // Listing all that is remembered would tell which of it still exists.
      return !domain.implied && machine.state.witness != nullptr && machine.state.witness->recall(player, object);
    };
    std::erase_if(domain.values, [&](Ref object) {
      // The domain may come from a copy of the game in which earlier orders have made objects.
      if (world.idOf(object) >= world.nextId || !world.isLive(object) || !isKnown(object)) return true;
      const Mask* mask = maskOf(machine, player, object);
      return mask != nullptr && !program.passesAs(*mask, program.objectTypes[type.declaration].classes);
    });
    // The rules' own order would tell which object was made first.
    if (program.hidesIds())
      std::ranges::stable_sort(domain.values, {}, [&](Ref object) { return world.numberOf(object); });
  }
  if (command.isQuestion()) lowerCount(domain);
}

}  // namespace pbml::vm
