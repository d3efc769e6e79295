#pragma once

#include "vm/interp/machine.hpp"

namespace pbml::vm::native {

// What compiled code calls. None of it throws, since no exception can pass through such code. `depth` counts the calls
// that were compiled in line, and of which the machine therefore does not know.

/// Runs one op, which is a copy, and gives the budget or `kFailed`.
int64_t runOp(const Op* copy, Slot* frame, Machine& machine, int64_t budget, int64_t depth) noexcept;

/// Has the interpreter go on from an op that is known to fail, so that every error is the interpreter's own.
void failFrom(const Op* op, Slot* frame, Machine& machine, int64_t budget, int64_t depth) noexcept;
void failOutOfSteps(const Op* op, Slot* frame, Machine& machine) noexcept;
/// For a call that has failed.
void unwind(const Op* call, Slot* frame, Machine& machine) noexcept;

void destroyCell(Slot cell) noexcept;
int64_t isLive(const Machine& machine, Ref object) noexcept;
/// Null if the key is missing.
const Slot* findValue(Slot map, Slot key) noexcept;
/// Puts a missing key that is no string into a map with one holder, if that has room, and says whether it did.
int64_t tryInsertByInt(Slot map, Slot key, Slot value) noexcept;
/// The map must have one holder.
void eraseFromOwnMap(Slot map, Slot key) noexcept;  // NOLINT(bugprone-exception-escape)
int64_t areSameText(Slot one, Slot other) noexcept;

}  // namespace pbml::vm::native
