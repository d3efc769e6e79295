#include "host/engine/snapshot/compound_values.hpp"

#include "vm/value/list.hpp"
#include "vm/value/map.hpp"
#include "vm/value/struct.hpp"

namespace pbml::snapshot {
namespace {

std::vector<vm::Slot> slotsOfValues(std::span<const vm::Value> values) {
  std::vector<vm::Slot> slots;
  slots.reserve(values.size());
  for (const vm::Value& value : values) slots.push_back(value.slot());
  return slots;
}

}  // namespace

vm::Value listOf(const Program& program, TypeId list, std::span<const vm::Value> items) {
  if (items.empty()) return {};
  return vm::Value::cell(vm::makeList(slotsOfValues(items), program.types[program.types[list].element].onHeap()));
}

vm::Value mapOf(const Program& program, TypeId map, std::span<const ValuePair> entries) {
  const vm::MapShape shape = vm::MapShape::of(program, map);
  vm::Local result;
  for (const auto& [key, value] : entries) vm::putEntry(*result, shape, key.slot(), value.slot());
  return vm::Value::cell(result.take());
}

vm::Value structOf(const Program& program, TypeId record, std::span<const vm::Value> fields) {
  const Struct& declaration = program.structs[program.types[record].declaration];
  return vm::Value::cell(vm::makeStruct(program, declaration, slotsOfValues(fields)));
}

std::vector<vm::Value> defaultFieldsOf(const vm::Image& image, TypeId record) {
  const Program& program = image.program();
  const std::span<const vm::Slot> defaults = vm::itemsOf(image.zeroValue(record));
  std::vector<vm::Value> fields;
  for (const StructField& field : program.structs[program.types[record].declaration].fields) {
    fields.push_back(vm::Value::of(defaults[fields.size()], program.types[field.type].onHeap()));
  }
  return fields;
}

}  // namespace pbml::snapshot
