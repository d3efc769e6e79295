#include "vm/interp/stack.hpp"

#include <memory>
#include <utility>

namespace pbml::vm {
namespace {

constexpr size_t kSlotsForLargeFrames = size_t{4} << 20U;

/// Each thread keeps its last stack, since `pbml sim` begins thousands of games a second.
struct SpareStack {
  std::unique_ptr<Slot[]> slots;  // NOLINT(modernize-avoid-c-arrays): must stay uninitialised
  size_t size = 0;
};
thread_local SpareStack spareStack;

}  // namespace

Stack::Stack(int64_t depth) : size_(static_cast<size_t>(depth + 2) * kSmallFrame + kSlotsForLargeFrames) {
  slots_ = spareStack.slots && spareStack.size == size_ ? spareStack.slots.release() : new Slot[size_];
}

Stack::~Stack() {
  spareStack.slots.reset(slots_);
  spareStack.size = size_;
}

}  // namespace pbml::vm
