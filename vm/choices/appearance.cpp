#include "vm/choices/appearance.hpp"

#include <algorithm>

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

bool fieldsLookAlike(Machine& machine, Ref player, Ref one, Ref other, FieldId field) {
  const bool seen = seesField(machine, player, one, field);
  if (seen != seesField(machine, player, other, field)) return false;
  if (!seen) return true;
  const Field& declared = machine.world.declarationOf(one).fields[field];
  const Slot first = shownValue(machine, one, field);
  const Slot second = shownValue(machine, other, field);
  // Each has a device of its own, so it is the devices that must look alike.
  if (declared.kind == FieldKind::Device && sees(machine, player, first) && sees(machine, player, second))
    return lookAlike(machine, player, first, second);
  return valuesLookAlike(machine, player, declared.type, first, second);
}

bool resultsLookAlike(Machine& machine, Ref player, Ref one, Ref other, const Method& method) {
  const Dispatch dispatch = machine.linked.dispatchOf(machine.world.classOf(one), method);
  const TypeId type = dispatch.routine->source->result;
  const bool onHeap = machine.state.program.types[type].onHeap();
  const Slot first = machine.call(dispatch.select(machine.columns, one), {one});
  const Local firstHeld(onHeap ? first : 0);
  const Slot second = machine.call(dispatch.select(machine.columns, other), {other});
  const Local secondHeld(onHeap ? second : 0);
  return valuesLookAlike(machine, player, type, first, second);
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
  if (machine.world.classOf(one) != machine.world.classOf(other)) return false;
  const Class& declaration = machine.world.declarationOf(one);
  for (FieldId field = 0; field < declaration.fields.size(); ++field) {
    if (field != kParentField && !fieldsLookAlike(machine, player, one, other, field)) return false;
  }
  return std::ranges::all_of(declaration.methods, [&](const Method& method) {
    return !method.shown || resultsLookAlike(machine, player, one, other, method);
  });
}

std::string argumentText(const World& world, TypeId type, Slot value) {
  const Program& program = world.program();
  if (type == kBooleanType) return value != 0 ? "yes" : "no";
  if (program.types[type].kind == TypeKind::Object) return std::to_string(world.idOf(value));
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
  std::string label = nameSeen(machine, player, value);
  if (label.empty()) label = world.declarationOf(value).name;
  const Ref owner = world.ownerOf(value);
  if (owner != kNull && owner != value && seesField(machine, player, value, kOwnerField)) {
    label.insert(0, owner == player ? "your " : fmt::format("{}'s ", asText(world.stored(owner, kPlayerNameField))));
  }
  return fmt::format("{} ({})", label, world.idOf(value));
}

}  // namespace pbml::vm
