#include "host/engine/snapshot/json_values.hpp"

#include <fmt/core.h>

#include <fmt/format.h>
#include <algorithm>
#include "core/text/nearest_name.hpp"
#include "host/engine/rules/words.hpp"
#include "vm/value/compare.hpp"
#include "vm/value/string.hpp"
#include "vm/world/compound_values.hpp"

namespace pbml::snapshot {

void refuseName(const JsonView& place, std::string_view kind, std::string_view name,
                const std::vector<std::string_view>& known) {
  place.fail(fmt::format("the rules have no {} `{}`{}", kind, name, host::suggestion(nearestName(name, known))));
}

namespace {

vm::Slot readEnum(const JsonView& json, const Enum& declared) {
  const auto former = std::ranges::find(declared.formerNames, json.text());
  const bool isRenamed = !json.text().empty() && former != declared.formerNames.end() &&
                         std::ranges::count(declared.values, json.text()) == 0;
  return isRenamed ? former - declared.formerNames.begin() : findDeclared(json, "value", json.text(), declared.values);
}

uint32_t findField(const JsonView& json, const std::string& name, const std::vector<StructField>& declared) {
  const auto former = std::ranges::find(declared, name, &StructField::formerName);
  const bool isRenamed =
      !name.empty() && former != declared.end() && std::ranges::count(declared, name, &StructField::name) == 0;
  return isRenamed ? static_cast<uint32_t>(former - declared.begin())
                   : findDeclared(json, "field", name, declared, &StructField::name);
}

}  // namespace

vm::Value JsonValues::read(const JsonView& json, TypeId type, int depth) const {
  if (depth >= vm::kMaxValueDepth) json.fail("values are nested too deeply");
  const Type& declared = program_.types[type];
  switch (declared.kind) {
    case TypeKind::Void:
    case TypeKind::Int: break;
    case TypeKind::Float: return vm::Value::plain(vm::fromFloat(json.number()));
    case TypeKind::Boolean: return vm::Value::plain(json.boolean() ? 1 : 0);
    case TypeKind::Enum: return vm::Value::plain(readEnum(json, program_.enums[declared.declaration]));
    case TypeKind::Object: return vm::Value::plain(readReference(json, type));
    case TypeKind::String: return vm::Value::cell(vm::makeString(json.text()));
    case TypeKind::List: return readList(json, type, depth + 1);
    case TypeKind::Map: return readMap(json, type, depth + 1);
    case TypeKind::Struct: return readStruct(json, type, depth + 1);
  }
  return vm::Value::plain(json.integer());
}

vm::Ref JsonValues::readReference(const JsonView& json, TypeId type) const {
  if (json.isNull()) return vm::kNull;
  const int64_t id = json.integer();
  const vm::Ref object = objects_.find(id);
  if (object == vm::kNull) json.fail(fmt::format("there is no object with id {}", id));
  const ClassId found = image_.layout().classOf(object);
  if (!program_.isA(found, program_.types[type].declaration)) {
    json.fail(fmt::format("{}#{} is no {}", program_.classes[found].name, id, program_.typeName(type)));
  }
  return object;
}

vm::Value JsonValues::readList(const JsonView& json, TypeId type, int depth) const {
  std::vector<vm::Value> items;
  json.forEachItem([&](const JsonView& item) { items.push_back(read(item, program_.types[type].element, depth)); });
  return vm::listOf(program_, type, items);
}

vm::Value JsonValues::readMap(const JsonView& json, TypeId type, int depth) const {
  const Type& declared = program_.types[type];
  std::vector<vm::ValuePair> entries;
  json.forEachItem([&](const JsonView& pair) {
    if (pair.size() != 2) pair.fail("expected a pair: [key, value]");
    if (pair.at(0).isNull()) pair.fail("a key cannot be null");
    vm::Value key = read(pair.at(0), declared.key, depth);
    entries.emplace_back(std::move(key), read(pair.at(1), declared.element, depth));
  });
  vm::Value map = vm::mapOf(program_, type, entries);
  if (vm::sizeOf(map.slot()) != entries.size()) json.fail("a key is given twice");
  return map;
}

vm::Value JsonValues::readStruct(const JsonView& json, TypeId type, int depth) const {
  const std::vector<StructField>& declared = program_.structs[program_.types[type].declaration].fields;
  std::vector<vm::Value> fields = vm::defaultFieldsOf(image_, type);
  json.forEachMember([&](const std::string& name, const JsonView& member) {
    const uint32_t index = findField(member, name, declared);
    fields[index] = read(member, declared[index].type, depth);
  });
  return vm::structOf(program_, type, fields);
}

}  // namespace pbml::snapshot
