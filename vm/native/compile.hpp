#pragma once

#include <array>
#include <deque>
#include <optional>

#include "vm/link/linked.hpp"
#include "vm/native/executable_memory.hpp"

namespace pbml::vm::native {

/// What to compile of a routine.
struct Job {
  enum class Kind : uint8_t {
    /// An `Entry`.
    Whole,
    /// An `Entry` that begins where `jump` leads, with the interpreter's frame.
    RestOfLoop,
    /// A `HandlerLoop`.
    Handler
  };

  const Routine& routine;
  Kind kind = Kind::Whole;
  const Op* jump = nullptr;
};

/// The copies of ops that compiled code has the interpreter run, each with its `ops::endOfCopy`.
using OpCopies = std::deque<std::array<Op, 2>>;

/// Gives nothing if the routine is too large, or the code cannot be made executable. `machine` only shows where a
/// machine's members lie. The back end for the processor defines this.
std::optional<ExecutableMemory> compile(const Job& job, const Machine& machine, OpCopies& copies);

}  // namespace pbml::vm::native
