#pragma once

#include <cstdint>

#include "vm/limits.hpp"
#include "vm/observer.hpp"
#include "vm/world/progress.hpp"

namespace pbml::vm {

struct Coverage;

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
  /// If not null, the game adds to it, on the thread that runs the game.
  Coverage* coverage = nullptr;
};

}  // namespace pbml::vm
