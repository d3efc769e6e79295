#include "host/frontends/inspect/fingerprint.hpp"

#include <xxhash.h>

#include "vm/value/compare.hpp"
#include "vm/value/list.hpp"
#include "vm/value/map.hpp"
#include "vm/value/string.hpp"

// A sum of hashes is the hash of a collection whose order does not count.

namespace pbml::host {

uint64_t hashOfNumbers(std::initializer_list<uint64_t> numbers) {
  return XXH3_64bits(numbers.begin(), numbers.size() * sizeof(uint64_t));
}

uint64_t hashOfText(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

uint64_t Fingerprints::ofIdentity(vm::Ref object) const {
  const int64_t id = world_.idOf(object);
  return id < firstNewId_ ? static_cast<uint64_t>(id) : hashOfNumbers({world_.classOf(object)});
}

uint64_t Fingerprints::ofObject(vm::Ref object) const {
  uint64_t hash = ofIdentity(object);
  if (world_.idOf(object) < firstNewId_ || world_.stageOf(object) == vm::Stage::Vacant) return hash;
  const std::vector<Field>& fields = world_.declarationOf(object).fields;
  for (FieldId field = 0; field < fields.size(); ++field) {
    const TypeKind kind = world_.program().types[fields[field].type].kind;
    if (kind > TypeKind::String) continue;
    if (kind == TypeKind::Object && world_.idOf(world_.stored(object, field)) >= firstNewId_) continue;
    hash = hashOfNumbers({hash, ofAttribute(object, field)});
  }
  return hash;
}

uint64_t Fingerprints::ofValue(TypeId type, vm::Slot value, Lists lists, int depth) const {
  vm::checkValueDepth(depth);
  const Type& declared = world_.program().types[type];
  if (declared.kind == TypeKind::Object) return ofObject(value);
  if (declared.kind == TypeKind::String) return hashOfText(vm::asText(value));
  if (!declared.onHeap()) return static_cast<uint64_t>(value);

  uint64_t sum = 0;
  if (declared.kind == TypeKind::Map) {
    for (const vm::MapEntry& entry : vm::entriesOf(value)) {
      sum +=
          hashOfNumbers({ofValue(declared.key, entry.key), ofValue(declared.element, entry.value, lists, depth + 1)});
    }
    return sum;
  }
  const std::span<const vm::Slot> items = vm::itemsOf(value);
  const bool isList = declared.kind == TypeKind::List;
  for (uint32_t index = 0; index < items.size(); ++index) {
    const TypeId itemType = world_.program().partType(type, isList ? kNone : index);
    const uint64_t position = isList && lists == Lists::InAnyOrder ? 0 : index;
    sum += hashOfNumbers({position, ofValue(itemType, items[index], lists, depth + 1)});
  }
  return sum;
}

uint64_t Fingerprints::ofAttribute(vm::Ref object, FieldId field, Lists lists) const {
  return ofValue(world_.declarationOf(object).fields[field].type, world_.stored(object, field), lists);
}

uint64_t Fingerprints::ofWorld() const {
  uint64_t sum = 0;
  for (ClassId type = 0; type < world_.program().classes.size(); ++type) {
    for (const vm::Ref object : world_.live(type)) {
      uint64_t hash = ofObject(object);
      for (FieldId field = 0; field < world_.program().classes[type].fields.size(); ++field) {
        hash = hashOfNumbers({hash, ofAttribute(object, field, Lists::InAnyOrder)});
      }
      sum += hash;
    }
  }
  return sum;
}

}  // namespace pbml::host
