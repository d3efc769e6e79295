#include "host/frontends/inspect/attribute_address.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <fmt/format.h>
#include <span>
#include "core/text/nearest_name.hpp"
#include "host/engine/names/directory.hpp"
#include "host/engine/rules/words.hpp"
#include "vm/value/list.hpp"
#include "vm/value/map.hpp"
#include "vm/value/string.hpp"

namespace pbml::host {
namespace {

vm::Ref objectCalled(const Session& session, std::string_view name) {
  const vm::World& world = session.game().world();
  if (hasKey(name, "world")) return world.layout().worldRef();
  if (const std::optional<int64_t> id = parseCount(name.substr(name.find('#') + 1))) {
    if (const vm::Ref object = world.find(*id); object != vm::kNull) return object;
    // With `hidden id`, a player asks the host about an object by its number.
    if (const vm::Ref object = NameIndex(session.game(), session.rules().vocabulary()).objectNumbered(*id);
        object != vm::kNull)
      return object;
  }
  const Vocabulary& vocabulary = session.rules().vocabulary();
  NameIndex names(session.game(), vocabulary);
  std::vector<vm::Ref> found;
  for (ClassId type = 0; type < world.program().classes.size(); ++type) {
    if (vocabulary.nameField(type) == kNone) continue;
    std::ranges::copy(names.find(type, keyOf(name)), std::back_inserter(found));
  }
  if (found.size() < 2) return found.empty() ? vm::kNull : found[0];
  throw BadAddress(fmt::format("{} objects are called {}, such as {} and {}; give an id instead", found.size(),
                               echo(name), world.describe(found[0]), world.describe(found[1])));
}

FieldId attributeCalled(const vm::World& world, vm::Ref object, std::string_view name) {
  const Class& type = world.declarationOf(object);
  if (const FieldId exact = type.findField(name); exact != kNone) return exact;
  NearestName nearest(name);
  for (FieldId field = 0; field < type.fields.size(); ++field) {
    if (hasKey(type.fields[field].name, keyOf(name))) return field;
    nearest.consider(type.fields[field].name);
  }
  if (type.findMethod(name) != nullptr) {
    throw BadAddress(
        fmt::format("{} is a method, which nothing writes to; ask about an attribute that it reads", echo(name)));
  }
  throw BadAddress(
      fmt::format("{} has no attribute {}{}", world.describe(object), echo(name), suggestion(nearest.best())));
}

/// In the spelling that `AttributeAddress` keeps.
std::string keyCalled(const Session& session, TypeId id, std::string_view text) {
  const Program& program = session.rules().program();
  const Type& type = program.types[id];
  if (type.kind == TypeKind::String) return std::string(withoutQuotes(text));
  if (type.kind == TypeKind::Boolean && (hasKey(text, "true") || hasKey(text, "false"))) return keyOf(text);
  if (type.kind == TypeKind::Int && parseCount(text.substr(text.starts_with('-') ? 1 : 0))) return std::string(text);
  std::optional<std::string> nearest;
  if (type.kind == TypeKind::Enum) {
    const WordList& values = session.rules().vocabulary().enumValues(type.declaration);
    const std::string_view name = text.substr(text.rfind(':') + 1);
    if (const std::optional<size_t> value = values.find(name)) return values.words()[*value];
    nearest = nearestName(name, values.words());
  }
  if (type.kind == TypeKind::Object) {
    const vm::Ref object = objectCalled(session, withoutQuotes(text));
    const vm::World& world = session.game().world();
    if (object != vm::kNull && program.isA(world.classOf(object), type.declaration))
      return std::to_string(world.idOf(object));
  }
  throw BadAddress(fmt::format("{} is no `{}`, so it cannot be a key here{}", echo(text), program.typeName(id),
                               suggestion(nearest)));
}

/// Reads `[Ore].x`, which is the way into a value of that type.
std::vector<std::string> keysOfPart(const Session& session, TypeId id, std::string_view path) {
  const Program& program = session.rules().program();
  std::vector<std::string> keys;
  while (!path.empty()) {
    const Type& type = program.types[id];
    const size_t end = path.starts_with('[') ? path.find(']') : std::min(path.find_first_of(".[", 1), path.size());
    if (end == std::string_view::npos) throw BadAddress(fmt::format("{} lacks its `]`", echo(path)));
    const std::string_view word = trimSpaces(path.substr(1, end - 1));
    if (path.starts_with('[') && (type.kind == TypeKind::List || type.kind == TypeKind::Map)) {
      if (type.kind == TypeKind::List && !parseCount(word))
        throw BadAddress(fmt::format("{} is no index: they count from 0", echo(word)));
      keys.push_back(keyCalled(session, type.kind == TypeKind::List ? kIntType : type.key, word));
      id = type.element;
      path.remove_prefix(end + 1);
      continue;
    }
    const std::span<const StructField> fields = type.kind == TypeKind::Struct
                                                    ? std::span(program.structs[type.declaration].fields)
                                                    : std::span<const StructField>();
    const auto field =
        std::ranges::find_if(fields, [&](const StructField& each) { return hasKey(each.name, keyOf(word)); });
    if (!path.starts_with('.') || field == fields.end())
      throw BadAddress(fmt::format("a `{}` has no part {}", program.typeName(id), echo(path)));
    keys.push_back(field->name);
    id = field->type;
    path.remove_prefix(end);
  }
  return keys;
}

AttributeAddress followPath(const Session& session, vm::Ref object, std::string_view path) {
  const vm::World& world = session.game().world();
  const size_t end = std::min(path.find_first_of(".["), path.size());
  const FieldId id = attributeCalled(world, object, path.substr(0, end));
  const Field& field = world.declarationOf(object).fields[id];
  path.remove_prefix(end);
  if (!path.starts_with('.') || world.program().types[field.type].kind != TypeKind::Object)
    return {world.idOf(object), field.name, keysOfPart(session, field.type, path)};
  const vm::Ref next = world.stored(object, id);
  if (next == vm::kNull) throw BadAddress(fmt::format("`{}` of {} is null", field.name, world.describe(object)));
  return followPath(session, next, path.substr(1));
}

template <typename Names, typename Projection = std::identity>
std::optional<vm::Value> placeAmong(const Names& names, const std::string& name, Projection nameOf = {}) {
  const auto found = std::ranges::find(names, name, nameOf);
  return found == names.end() ? std::nullopt : std::optional(vm::Value::plain(found - names.begin()));
}

std::optional<vm::Value> valueOfKey(const vm::World& world, const Type& container, const std::string& key) {
  const Program& program = world.program();
  if (container.kind == TypeKind::Struct)
    return placeAmong(program.structs[container.declaration].fields, key, &StructField::name);
  if (container.kind != TypeKind::List && container.kind != TypeKind::Map) return std::nullopt;
  const Type& type = program.types[container.kind == TypeKind::List ? kIntType : container.key];
  if (type.kind == TypeKind::String) return vm::Value::cell(vm::makeString(key));
  if (type.kind == TypeKind::Enum) return placeAmong(program.enums[type.declaration].values, key);
  if (type.kind == TypeKind::Boolean) return vm::Value::plain(key == "true" ? 1 : 0);
  const std::optional<int64_t> size = parseCount(std::string_view(key).substr(key.starts_with('-') ? 1 : 0));
  if (!size || (type.kind == TypeKind::Object && world.find(*size) == vm::kNull)) return std::nullopt;
  return vm::Value::plain(type.kind == TypeKind::Object ? world.find(*size) : key.starts_with('-') ? -*size : *size);
}

}  // namespace

std::optional<AttributeAddress> findAttribute(const Session& session, std::string_view text) {
  if (text.find('.') == std::string_view::npos) throw BadAddress("write an object and an attribute, such as Argo.hull");
  // A name may have dots in it, so the longest that fits wins.
  for (size_t dot = text.rfind('.'); dot != 0 && dot != std::string_view::npos; dot = text.rfind('.', dot - 1)) {
    std::string_view name = text.substr(0, dot);
    if (name.size() > 2 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
    const vm::Ref object = objectCalled(session, name);
    const std::string_view path = text.substr(dot + 1);
    if (object != vm::kNull) return followPath(session, object, path);
  }
  return std::nullopt;
}

std::vector<vm::Slot> PartPath::slots() const {
  std::vector<vm::Slot> found;
  for (const vm::Value& key : keys) found.push_back(key.slot());
  return found;
}

std::optional<PartPath> findPart(const vm::World& world, TypeId type, std::span<const std::string> keys) {
  PartPath part{{}, type};
  for (const std::string& key : keys) {
    std::optional<vm::Value> value = valueOfKey(world, world.program().types[part.type], key);
    if (!value) return std::nullopt;
    part.type = world.program().partType(part.type, static_cast<uint32_t>(value->slot()));
    part.keys.push_back(std::move(*value));
  }
  return part;
}

std::optional<vm::Slot> partOf(const vm::Image& image, TypeId type, vm::Slot whole, const PartPath& part) {
  for (const vm::Slot key : part.slots()) {
    const bool isMap = image.program().types[type].kind == TypeKind::Map;
    type = image.program().partType(type, static_cast<uint32_t>(key));
    if (isMap) {
      const vm::MapEntry* entry = vm::findEntry(whole, key);
      whole = entry == nullptr ? image.zeroValue(type) : entry->value;
    } else if (key < vm::sizeOf(whole)) {
      whole = vm::itemsOf(whole)[static_cast<size_t>(key)];
    } else {
      return std::nullopt;
    }
  }
  return whole;
}

}  // namespace pbml::host
