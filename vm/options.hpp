#pragma once

#include <cstdint>

#include "vm/observer.hpp"
#include "vm/world/progress.hpp"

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

struct GameOptions {
  Seed seed{};
  Limits limits;
  /// Threads; the result never depends on it.
  int jobs = 1;
  /// If not 0, every wave that may be shared out is, in chunks of about this many actors. For testing the VM.
  size_t chunkSize = 0;
  /// Both may be null, and must outlive the game.
  Console* console = nullptr;
  Observer* observer = nullptr;
  /// For `audit`: 0 runs actors in canonical order, 1 in reverse, and any other number in an order drawn from it.
  uint64_t actorOrder = 0;
  /// Whether to fill `Game::profile`.
  bool profile = false;
};

}  // namespace pbml::vm
