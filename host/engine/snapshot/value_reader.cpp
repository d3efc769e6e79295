#include "host/engine/snapshot/value_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <span>
#include "host/engine/snapshot/errors.hpp"
#include "host/engine/snapshot/matching.hpp"
#include "vm/value/compare.hpp"
#include "vm/value/string.hpp"
#include "vm/world/compound_values.hpp"

namespace pbml::snapshot {

ValueReader::ValueReader(Reader& reader, const Schema& schema, const vm::Image& image, const ObjectIndex& objects,
                         std::span<const int64_t> droppedIds, Losses& losses)
    : reader_(reader),
      schema_(schema),
      image_(image),
      program_(image.program()),
      objects_(objects),
      droppedIds_(droppedIds),
      losses_(losses) {}

bool ValueReader::fits(uint32_t stored, TypeId type) const {
  const StoredType& before = schema_.types[stored];
  const Type& now = program_.types[type];
  if (before.kind != storedKind(now.kind)) return before.kind == StoredKind::Int && now.kind == TypeKind::Float;
  if (now.kind == TypeKind::Map && !fits(before.key, now.key)) return false;
  return (now.kind != TypeKind::List && now.kind != TypeKind::Map) || fits(before.element, now.element);
}

std::optional<vm::Value> ValueReader::read(uint32_t stored, TypeId type, int depth) {
  vm::checkValueDepth(depth);
  switch (schema_.types[stored].kind) {
    case StoredKind::String: return vm::Value::cell(vm::makeString(reader_.text()));
    case StoredKind::List: return readList(schema_.types[stored], type, depth + 1);
    case StoredKind::Map: return readMap(schema_.types[stored], type, depth + 1);
    case StoredKind::Struct: return readStruct(stored, type, depth + 1);
    default: break;
  }
  const std::optional<vm::Slot> slot = readPlain(stored, type);
  return slot ? std::optional(vm::Value::plain(*slot)) : std::nullopt;
}

std::optional<vm::Slot> ValueReader::readPlain(uint32_t stored, TypeId type) {
  switch (program_.types[type].kind) {
    case TypeKind::Int: return reader_.integer();
    case TypeKind::Float: return readFloat(schema_.types[stored].kind);
    case TypeKind::Enum: return readEnum(stored, type);
    case TypeKind::Object: return readReference(type);
    default: return reader_.count() != 0 ? 1 : 0;
  }
}

std::optional<vm::Slot> ValueReader::readFloat(StoredKind kind) {
  if (kind == StoredKind::Float) {
    const auto bits = static_cast<vm::Slot>(reader_.word());
    if (!std::isfinite(vm::asFloat(bits))) throw BadState(attribute_ + " is not a number");
    return bits;
  }
  const int64_t whole = reader_.integer();
  const auto number = static_cast<double>(whole);
  if (static_cast<vm::Wide>(number) != whole) losses_.note(attribute_, fmt::format("a float cannot hold {}", whole));
  return vm::fromFloat(number);
}

std::optional<vm::Slot> ValueReader::readEnum(uint32_t stored, TypeId type) {
  const StoredType& before = schema_.types[stored];
  const uint64_t value = reader_.count();
  if (value >= before.members.size()) throw BadState(fmt::format("{} holds no value of {}", attribute_, before.name));
  const uint32_t place = placesOfMembers(stored, type)[value];
  if (place != kNone) return place;
  losses_.note(before.name + "::" + before.members[value].name,
               fmt::format("{} holds this value, which is gone", attribute_));
  return std::nullopt;
}

std::optional<vm::Slot> ValueReader::readReference(TypeId type) {
  const auto id = static_cast<int64_t>(reader_.count() - 1);
  if (id == -1) return vm::kNull;
  const vm::Ref object = objects_.find(id);
  if (object == vm::kNull) {
    if (std::ranges::binary_search(droppedIds_, id)) return vm::kNull;
    throw BadState(fmt::format("{} refers to object {}, which does not exist", attribute_, id));
  }
  const ClassId found = image_.layout().classOf(object);
  if (program_.isA(found, program_.types[type].declaration)) return object;
  losses_.note(attribute_, fmt::format("it refers to {}#{}, which is no {}", program_.classes[found].name, id,
                                       program_.typeName(type)));
  return vm::kNull;
}

vm::Value ValueReader::readList(const StoredType& stored, TypeId type, int depth) {
  std::vector<vm::Value> items;
  for (uint64_t left = reader_.count(); left > 0; --left) {
    if (auto item = read(stored.element, program_.types[type].element, depth)) items.push_back(std::move(*item));
  }
  return vm::listOf(program_, type, items);
}

vm::Value ValueReader::readMap(const StoredType& stored, TypeId type, int depth) {
  const Type& map = program_.types[type];
  const bool keysAreObjects = program_.types[map.key].kind == TypeKind::Object;
  std::vector<vm::ValuePair> entries;
  for (uint64_t left = reader_.count(); left > 0; --left) {
    std::optional<vm::Value> key = read(stored.key, map.key, depth);
    std::optional<vm::Value> value = read(stored.element, map.element, depth);
    if (!key || !value || (keysAreObjects && key->slot() == vm::kNull)) continue;
    entries.emplace_back(std::move(*key), std::move(*value));
  }
  return vm::mapOf(program_, type, entries);
}

vm::Value ValueReader::readStruct(uint32_t stored, TypeId type, int depth) {
  const StoredType& before = schema_.types[stored];
  const Struct& now = program_.structs[program_.types[type].declaration];
  const std::vector<uint32_t>& places = placesOfMembers(stored, type);
  std::vector<vm::Value> fields = vm::defaultFieldsOf(image_, type);
  readFieldCount(before);
  for (size_t index = 0; index < places.size(); ++index) {
    const StoredMember& member = before.members[index];
    const uint32_t place = places[index];
    if (place == kNone || !fits(member.type, now.fields[place].type)) {
      losses_.note(before.name + "." + member.name,
                   fmt::format("{} holds this field, which is gone or has another type", attribute_));
      skip(member.type, depth);
    } else if (auto value = read(member.type, now.fields[place].type, depth)) {
      fields[place] = std::move(*value);
    }
  }
  return vm::structOf(program_, type, fields);
}

void ValueReader::readFieldCount(const StoredType& stored) {
  if (reader_.count() != stored.members.size()) throw BadState("a " + stored.name + " has the wrong number of fields");
}

void ValueReader::skip(uint32_t stored, int depth) {
  vm::checkValueDepth(depth);
  const StoredType& type = schema_.types[stored];
  switch (type.kind) {
    case StoredKind::Float: reader_.word(); break;
    case StoredKind::String: reader_.text(); break;
    case StoredKind::List:
    case StoredKind::Map:
      for (uint64_t left = reader_.count(); left > 0; --left) {
        if (type.kind == StoredKind::Map) skip(type.key, depth + 1);
        skip(type.element, depth + 1);
      }
      break;
    case StoredKind::Struct:
      readFieldCount(type);
      for (const StoredMember& member : type.members) skip(member.type, depth + 1);
      break;
    default: reader_.count();
  }
}

const std::vector<uint32_t>& ValueReader::placesOfMembers(uint32_t stored, TypeId type) {
  const auto [entry, isNew] = places_.try_emplace({stored, type});
  if (isNew) entry->second = matchMembers(schema_.types[stored], program_, program_.types[type]);
  return entry->second;
}

}  // namespace pbml::snapshot
