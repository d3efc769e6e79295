#pragma once

#include <cstddef>
#include <cstdint>

namespace pbml::vm {

/// The comments name the flags that error messages recommend. Memory is limited by `memory::setLimit` (--max-memory).
struct Limits {
  /// --max-depth
  int64_t callDepth = 10'000;
  /// --max-rounds
  int64_t rounds = 10'000;
  /// --max-waves
  int64_t waves = 10'000;
  /// --max-priority-orders
  int64_t priorityOrders = 10'000;
  /// --max-steps: loop passes and calls for one actor.
  int64_t steps = 1'000'000'000;
};

/// Calls run on the machine's stack. A thread that runs a game needs this much of it, and `callDepth` can be no more.
inline constexpr size_t kThreadStackBytes = size_t{96} << 20U;
inline constexpr int64_t kMaxCallDepth = 100'000;

}  // namespace pbml::vm
