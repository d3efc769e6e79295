#pragma once

#include <cstdint>

#include "vm/link/routine.hpp"

namespace pbml::vm {

/// An actor's vote so far. The first three are those of `Vote`.
enum class Ballot : uint8_t { Done, Follow, Again, NotAllowed };

/// A handler's runs for some objects, one after another.
struct HandlerRuns {
  const Ref* next = nullptr;
  const Ref* end = nullptr;
  /// By row.
  Ballot* ballots = nullptr;
  /// The loop passes and calls that they have made.
  int64_t steps = 0;
  /// Has the bit of each vote that was cast.
  uint64_t cast = 0;
};

/// There must be an object. Gives `kFailed`, with the failed actor still in the machine, or anything else.
using HandlerLoop = int64_t (*)(HandlerRuns& runs, Slot* frame, Machine& machine, int64_t allowance);

/// Makes quicker code, with the same results, of what the interpreter runs most. Any thread may call it.
class Tier {
 public:
  struct Sampling {
    /// The interpreter reports one in this many of the routines that it enters.
    int64_t entries = INT64_MAX;
    /// A pass is reported when the budget has all these bits. The sign bit alone stands for never.
    int64_t passMask = INT64_MIN;
  };

  virtual ~Tier() = default;
  virtual Sampling sampling() const = 0;
  /// It may change the routine's `run`.
  virtual void noteEntries(const Routine& routine, const Machine& machine) = 0;
  /// Gives code that finishes the routine from where this op jumps back to, or null.
  virtual Entry notePasses(const Routine& routine, const Op* jump, const Machine& machine) = 0;
  /// Gives null while it is not worth having.
  virtual HandlerLoop loopOf(const Routine& handler, size_t objects, const Machine& machine) = 0;
};

}  // namespace pbml::vm
