#include "vm/world/compound_values.hpp"

#include "vm/value/list.hpp"
#include "vm/value/map.hpp"
#include "vm/value/struct.hpp"

namespace pbml::vm {
namespace {

std::vector<Slot> slotsOfValues(std::span<const Value> values) {
  std::vector<Slot> slots;
  slots.reserve(values.size());
  for (const Value& value : values) slots.push_back(value.slot());
  return slots;
}

}  // namespace

Value listOf(const Program& program, TypeId list, std::span<const Value> items) {
  if (items.empty()) return {};
  return Value::cell(makeList(slotsOfValues(items), program.types[program.types[list].element].onHeap()));
}

Value mapOf(const Program& program, TypeId map, std::span<const ValuePair> entries) {
  const MapShape shape = MapShape::of(program, map);
  Local result;
  for (const auto& [key, value] : entries) putEntry(*result, shape, key.slot(), value.slot());
  return Value::cell(result.take());
}

Value structOf(const Program& program, TypeId record, std::span<const Value> fields) {
  const Struct& declaration = program.structs[program.types[record].declaration];
  return Value::cell(makeStruct(program, declaration, slotsOfValues(fields)));
}

std::vector<Value> defaultFieldsOf(const Image& image, TypeId record) {
  const Program& program = image.program();
  const std::span<const Slot> defaults = itemsOf(image.zeroValue(record));
  std::vector<Value> fields;
  for (const StructField& field : program.structs[program.types[record].declaration].fields) {
    fields.push_back(Value::of(defaults[fields.size()], program.types[field.type].onHeap()));
  }
  return fields;
}

}  // namespace pbml::vm
