#pragma once

#include <functional>

#include "vm/ir/code.hpp"

namespace pbml::vm::ir {

struct OwnershipOptions {
  /// Whether values may be borrowed from locals, which saves counting.
  bool mayBorrow = true;
  /// Set for code that runs a test's game: whether values of the type can refer to objects.
  std::function<bool(TypeId)> needsScrubbing = nullptr;
};

/// Makes the counting of references explicit. Afterwards an `Owned` slot holds a count exactly while some path still
/// needs its value: a last use moves the count or is followed by a `Release`, and any other copy is a `Retain`. So a
/// list that is passed on for the last time has one holder, and can be changed in place.
void placeCounts(Code& code, const OwnershipOptions& options);

}  // namespace pbml::vm::ir
