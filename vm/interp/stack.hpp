#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "vm/value/slot.hpp"

namespace pbml::vm {

/// The slots of a machine's frames. They never move while code runs, and there is room for a small frame at every
/// depth, so only a call of a routine with a larger one need look for more. Their pages cost nothing until they are
/// used.
///
/// No frame outlives its actor, and a thread runs one actor at a time. So the slots belong to the thread and serve
/// whichever machine it runs, and a game has none of its own.
class Stack {
 public:
  static constexpr uint32_t kSmallFrame = 64;

  explicit Stack(int64_t depth);

  /// For a machine that waits in the middle of a call while another runs on the same thread.
  void usePrivateSlots();

  Slot* begin() const {
    if (private_) return private_.get();
    if (threadSize < size_) [[unlikely]]
      growThreadSlots(size_);
    return threadSlots;
  }
  bool hasRoom(const Slot* frame, uint32_t size, int64_t depthLeft) const {
    return begin() + size_ - frame >= size + (depthLeft + 1) * kSmallFrame;
  }

 private:
  using Slots = std::unique_ptr<Slot[]>;  // NOLINT(modernize-avoid-c-arrays): they must stay uninitialised

  static void growThreadSlots(size_t size);

  static inline thread_local constinit Slot* threadSlots = nullptr;
  static inline thread_local constinit size_t threadSize = 0;

  size_t size_;
  Slots private_;
};

}  // namespace pbml::vm
