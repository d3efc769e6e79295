#pragma once

#include <cstddef>
#include <cstdint>

#include "vm/value/slot.hpp"

namespace pbml::vm {

/// The slots of a machine's frames. It never moves, and has room for a small frame at every depth, so only a call of
/// a routine with a larger one need look for more. Its pages cost nothing until they are used.
class Stack {
 public:
  static constexpr uint32_t kSmallFrame = 64;

  explicit Stack(int64_t depth);
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;
  ~Stack();

  Slot* begin() const { return slots_; }
  bool hasRoom(const Slot* frame, uint32_t size, int64_t depthLeft) const {
    return slots_ + size_ - frame >= size + (depthLeft + 1) * kSmallFrame;
  }

 private:
  size_t size_;
  Slot* slots_ = nullptr;
};

}  // namespace pbml::vm
