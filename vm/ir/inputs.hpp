#pragma once

#include "vm/ir/code.hpp"

namespace pbml::vm::ir {

// What each operation asks of its inputs. The passes and the checker all ask here.

enum class Placement : uint8_t {
  /// The input must be a temporary in its own home, because it lies side by side with others or is changed there.
  Home,
  AnySlot,
  /// It may also be a constant or a fused read.
  Anywhere
};

Placement placementOf(const Instruction& instruction, size_t input);

/// What happens to the count of an input that is a cell.
enum class Use : uint8_t {
  Borrows,
  /// The input must hold a count, which the instruction may take by emptying it. It is released afterwards.
  MayEmpty,
  /// The instruction takes the count over, unless it fails.
  Consumes,
  /// A callee takes the count over, even if it fails.
  GivesAway
};

Use useOf(const Instruction& instruction, size_t input);

bool isComparison(Operation operation);

/// The comparison that holds exactly when this one does not. There is no NaN to spoil that.
Operation oppositeOf(Operation comparison);

/// Whether it is an operator on two ints or floats, or a comparison.
bool isBinary(Operation operation);

}  // namespace pbml::vm::ir
