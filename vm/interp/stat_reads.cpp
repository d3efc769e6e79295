#include "vm/interp/stat_reads.hpp"

#include "vm/value/string.hpp"
#include "vm/world/effect_expansion.hpp"

namespace pbml::vm {

bool StatAddress::operator==(const StatAddress& other) const {
  if (column != other.column || layerLimit != other.layerLimit || object != other.object) return false;
  return key && other.key && keyIsString ? asText(*key) == asText(*other.key) : key == other.key;
}

size_t StatAddress::Hash::operator()(const StatAddress& address) const {
  constexpr size_t kOddMultiplier = 0x9E3779B97F4A7C15;
  size_t hash = (size_t{address.column} << 32U) | address.layerLimit;
  for (const Slot part : {address.object, address.key ? codeOfKey(*address.key, address.keyIsString) : 0}) {
    hash = hash * kOddMultiplier + static_cast<size_t>(part);
  }
  return hash;
}

std::optional<Slot> StatReads::lookUp(const StatAddress& address) const {
  const auto found = values_.find(address);
  if (found == values_.end()) return std::nullopt;
  retain(*found->second.heldValue);
  return found->second.value;
}

void StatReads::remember(const StatAddress& address, Slot value, bool onHeap) {
  const Slot stringKey = address.keyIsString ? address.key.value_or(0) : 0;
  values_.emplace(address, Remembered{value, Local(onHeap ? retain(value) : 0), Local(retain(stringKey))});
}

void StatReads::forget() {
  innerReads_ = 0;
  if (!values_.empty()) values_ = decltype(values_)();
}

}  // namespace pbml::vm
