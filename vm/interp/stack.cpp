#include "vm/interp/stack.hpp"

namespace pbml::vm {

Stack::Stack(int64_t depth) {
  constexpr size_t kSlotsForLargeFrames = size_t{4} << 20U;
  size_ = static_cast<size_t>(depth + 2) * kSmallFrame + kSlotsForLargeFrames;
}

void Stack::usePrivateSlots() { private_ = Slots(new Slot[size_]); }

void Stack::growThreadSlots(size_t size) {
  thread_local Slots owner;
  owner = Slots(new Slot[size]);
  threadSlots = owner.get();
  threadSize = size;
}

}  // namespace pbml::vm
