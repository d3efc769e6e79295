#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "vm/value/view.hpp"
#include "vm/world/world.hpp"

namespace pbml::host {

uint64_t hashOfNumbers(std::initializer_list<uint64_t> numbers);
uint64_t hashOfText(std::string_view text);

/// Hashes of objects and values that are blind to which new object got which id.
class Fingerprints {
 public:
  enum class Lists : uint8_t { InOrder, InAnyOrder };

  Fingerprints(const vm::World& world, int64_t firstNewId) : world_(world), firstNewId_(firstNewId) {}

  /// Hashes an old object by its id and a new one by its class, which stay the same while the object changes.
  uint64_t ofIdentity(vm::Ref object) const;
  /// Tells new objects apart as well, by their plain attributes and the old objects that they refer to.
  uint64_t ofObject(vm::Ref object) const;
  uint64_t ofValue(vm::ValueView value, Lists lists = Lists::InOrder) const;
  uint64_t ofAttribute(vm::Ref object, FieldId field, Lists lists = Lists::InOrder) const;
  /// This is also blind to the order of lists, which `add` leaves to the order of actors.
  uint64_t ofWorld() const;

 private:
  const vm::World& world_;
  int64_t firstNewId_;
};

}  // namespace pbml::host
