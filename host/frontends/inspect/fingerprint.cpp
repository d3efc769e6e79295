#include "host/frontends/inspect/fingerprint.hpp"

#include <xxhash.h>

#include <bit>

#include "vm/world/stored_value.hpp"

// A sum of hashes is the hash of a collection whose order does not count.

namespace pbml::host {
namespace {

struct ValueHasher {
  const Fingerprints& prints;
  Fingerprints::Lists lists;

  static uint64_t integer(int64_t number) { return static_cast<uint64_t>(number); }
  static uint64_t real(double number) { return std::bit_cast<uint64_t>(number); }
  static uint64_t boolean(bool truth) { return truth ? 1 : 0; }
  static uint64_t enumValue(vm::EnumValue value) { return value.ordinal; }
  static uint64_t string(std::string_view text) { return hashOfText(text); }
  uint64_t object(vm::Ref reference) const { return prints.ofObject(reference); }

  uint64_t list(vm::ListView items) const {
    uint64_t sum = 0;
    for (size_t index = 0; index < items.size(); ++index) {
      sum += hashOfNumbers({lists == Fingerprints::Lists::InAnyOrder ? 0 : index, items[index].visit(*this)});
    }
    return sum;
  }

  uint64_t map(vm::MapView entries) const {
    uint64_t sum = 0;
    entries.forEach([&](vm::ValueView key, vm::ValueView value) {
      sum += hashOfNumbers({key.visit(*this), value.visit(*this)});
    });
    return sum;
  }

  uint64_t record(vm::StructView fields) const {
    uint64_t sum = 0;
    for (size_t index = 0; index < fields.size(); ++index)
      sum += hashOfNumbers({index, fields[index].value.visit(*this)});
    return sum;
  }
};

}  // namespace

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
    const vm::ValueView value = vm::storedValue(world_, object, field);
    if (value.kind() > TypeKind::String) continue;
    if (value.kind() == TypeKind::Object && world_.idOf(value.asObject()) >= firstNewId_) continue;
    hash = hashOfNumbers({hash, ofValue(value)});
  }
  return hash;
}

uint64_t Fingerprints::ofValue(vm::ValueView value, Lists lists) const {
  return value.visit(ValueHasher{*this, lists});
}

uint64_t Fingerprints::ofAttribute(vm::Ref object, FieldId field, Lists lists) const {
  return ofValue(vm::storedValue(world_, object, field), lists);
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
