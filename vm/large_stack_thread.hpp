#pragma once

#include <pthread.h>

#include <functional>

#include "vm/limits.hpp"

namespace pbml::vm {

/// A thread with enough stack to run a game, which `std::thread` cannot promise. Its destructor joins it.
class LargeStackThread {
 public:
  /// Throws `std::system_error` if there is no room for it. The work must not throw.
  explicit LargeStackThread(std::function<void()> work, size_t stackBytes = kThreadStackBytes);
  LargeStackThread(const LargeStackThread&) = delete;
  LargeStackThread& operator=(const LargeStackThread&) = delete;
  ~LargeStackThread();

 private:
  std::function<void()> work_;
  pthread_t thread_{};
};

/// How many threads, up to `wanted` and counting this one, the system's limits leave room to run games on. oneTBB ends
/// the program if it cannot start one, so this finds out beforehand.
int threadsThatFit(int wanted);

}  // namespace pbml::vm
