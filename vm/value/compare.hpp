#pragma once

#include "core/program/program.hpp"
#include "vm/value/slot.hpp"

namespace pbml::vm {

/// Only a struct that holds lists or maps of itself can nest deeper than its type. Whatever walks a value stops here.
inline constexpr int kMaxValueDepth = 256;
/// Throws `limit` past that depth.
void checkValueDepth(int depth);

/// A total order on the values of a type, by content, which agrees with `==` and `<`: negative, 0 or positive.
int compareValues(const Program& program, TypeId type, Slot left, Slot right);

bool equalValues(const Program& program, TypeId type, Slot left, Slot right);

/// Calls `use` with the `<` of a type, chosen once rather than at each comparison.
template <typename Use>
auto withOrdering(const Program& program, TypeId type, Use use) {
  if (type == kFloatType) return use([](Slot a, Slot b) { return asFloat(a) < asFloat(b); });
  if (!program.types[type].onHeap()) return use([](Slot a, Slot b) { return a < b; });
  return use([&](Slot a, Slot b) { return compareValues(program, type, a, b) < 0; });
}

}  // namespace pbml::vm
