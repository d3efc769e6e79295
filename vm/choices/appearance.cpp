#include "vm/choices/appearance.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <span>
#include "vm/interp/stats.hpp"
#include "vm/interp/visibility.hpp"
#include "vm/value/compare.hpp"
#include "vm/value/list.hpp"
#include "vm/value/string.hpp"
#include "vm/world/text.hpp"

namespace pbml::vm {
namespace {

Slot shownValue(Machine& machine, Ref object, FieldId field) {
  return readField(machine, machine.linked.layout[machine.world.classOf(object)].column(field), object);
}

/// A report shows an object that the player does not see as null.
bool valuesLookAlike(Machine& machine, Ref player, TypeId type, Slot one, Slot other, int depth = 0) {
  const Program& program = machine.state.program;
  const TypeKind kind = program.types[type].kind;
  if (equalValues(program, type, one, other)) return true;
  if (kind == TypeKind::Object) return !sees(machine, player, one) && !sees(machine, player, other);
  if ((kind != TypeKind::List && kind != TypeKind::Struct) || sizeOf(one) != sizeOf(other)) return false;
  checkValueDepth(depth);
  for (uint32_t part = 0; part < sizeOf(one); ++part) {
    if (!valuesLookAlike(machine, player, program.partType(type, part), itemsOf(one)[part], itemsOf(other)[part],
                         depth + 1))
      return false;
  }
  return true;
}

std::optional<std::string> recalled(Machine& machine, Ref player, Ref object) {
  if (machine.state.witness == nullptr || sees(machine, player, object)) return std::nullopt;
  return machine.state.witness->recall(player, object);
}

// Members go by name here, since two objects behind one mask may be of different classes.
bool fieldsLookAlike(Machine& machine, Ref player, Ref one, Ref other, const std::string& name) {
  const FieldId field = machine.world.declarationOf(one).findField(name);
  const FieldId otherField = machine.world.declarationOf(other).findField(name);
  const bool seen = field != kNone && seesField(machine, player, one, field);
  if (seen != (otherField != kNone && seesField(machine, player, other, otherField))) return false;
  if (!seen) return true;
  const Field& declared = machine.world.declarationOf(one).fields[field];
  const Slot first = shownValue(machine, one, field);
  const Slot second = shownValue(machine, other, otherField);
  // Each has a device of its own, so it is the devices that must look alike.
  if (declared.kind == FieldKind::Device && sees(machine, player, first) && sees(machine, player, second))
    return lookAlike(machine, player, first, second);
  return valuesLookAlike(machine, player, declared.type, first, second);
}

/// Nothing if the player does not see it.
std::optional<Value> shownResult(Machine& machine, Ref player, Ref object, const Method& method) {
  if (!seesMethod(machine, player, object, method)) return std::nullopt;
  const Routine& routine =
      machine.linked.dispatchOf(machine.world.classOf(object), method).select(machine.columns, object);
  return Value::of(machine.call(routine, {object}), machine.state.program.types[routine.source->result].onHeap());
}

bool resultsLookAlike(Machine& machine, Ref player, Ref one, Ref other, const std::string& name) {
  const Method& method = *machine.world.declarationOf(one).findMethod(name);
  const std::optional<Value> first = shownResult(machine, player, one, method);
  const std::optional<Value> second =
      shownResult(machine, player, other, *machine.world.declarationOf(other).findMethod(name));
  if (!first || !second) return !first && !second;
  return valuesLookAlike(machine, player, machine.state.program.functions[method.function].result, first->slot(),
                         second->slot());
}

/// Empty if the player sees none.
std::string nameSeen(Machine& machine, Ref player, Ref object) {
  const Program& program = machine.state.program;
  const Class& declaration = machine.world.declarationOf(object);
  const FieldId field = declaration.findField("name");
  if (field == kNone || !seesField(machine, player, object, field)) return {};
  const TypeId type = declaration.fields[field].type;
  if (type != kStringType && program.types[type].kind != TypeKind::Enum) return {};
  return valueText(program, machine.linked.layout, type, shownValue(machine, object, field));
}

}  // namespace

bool lookAlike(Machine& machine, Ref player, Ref one, Ref other) {
  if (recalled(machine, player, one) || recalled(machine, player, other)) return false;
  const Mask* mask = maskOf(machine, player, one);
  if (mask != maskOf(machine, player, other)) return false;
  if (mask == nullptr && machine.world.classOf(one) != machine.world.classOf(other)) return false;
  const Class& shown = mask == nullptr ? machine.world.declarationOf(one) : mask->shape;
  const auto fieldsAgree = [&](const Field& field) { return fieldsLookAlike(machine, player, one, other, field.name); };
  const auto resultsAgree = [&](const Method& method) {
    return !method.shown || resultsLookAlike(machine, player, one, other, method.name);
  };
  return std::ranges::all_of(std::span(shown.fields).subspan(kOwnerField), fieldsAgree) &&
         std::ranges::all_of(shown.methods, resultsAgree);
}

std::string argumentText(const World& world, TypeId type, Slot value) {
  const Program& program = world.program();
  if (type == kBooleanType) return value != 0 ? "yes" : "no";
  if (program.types[type].kind == TypeKind::Object) return std::to_string(world.numberOf(value));
  if (type != kStringType) return valueText(program, world.layout(), type, value);
  const std::string_view text = asText(value);
  // Quotes cannot hold a quote, but the last argument may have one without them.
  const bool isQuoted = text.empty() || (text.find_first_of(" ,#:") != std::string_view::npos &&
                                         text.find('"') == std::string_view::npos);
  return isQuoted ? fmt::format("\"{}\"", text) : std::string(text);
}

std::string labelOf(Machine& machine, Ref player, TypeId type, Slot value) {
  const World& world = machine.world;
  if (type == kStringType) return std::string(asText(value));
  if (machine.state.program.types[type].kind != TypeKind::Object) return argumentText(world, type, value);
  if (std::optional<std::string> memory = recalled(machine, player, value)) return std::move(*memory);
  std::string label = nameSeen(machine, player, value);
  const Mask* mask = maskOf(machine, player, value);
  if (label.empty()) label = mask == nullptr ? world.declarationOf(value).name : mask->shape.name;
  const Ref owner = world.ownerOf(value);
  if (owner != kNull && owner != value && seesField(machine, player, value, kOwnerField) &&
      sees(machine, player, owner)) {
    label.insert(0, owner == player ? "your " : fmt::format("{}'s ", asText(world.stored(owner, kPlayerNameField))));
  }
  return fmt::format("{} ({})", label, world.numberOf(value));
}

}  // namespace pbml::vm
