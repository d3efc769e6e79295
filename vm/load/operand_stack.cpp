#include "vm/load/operand_stack.hpp"

#include <algorithm>

#include "vm/link/flow.hpp"

namespace pbml::vm {
namespace {

/// Room above the stack for a result that cannot yet replace its operands, and for a native's calls to begin.
constexpr uint32_t kSpareSlots = 4;

bool isUnfetched(const StackEntry& entry) { return entry.mode != Mode::Frame && entry.mode != Mode::Constant; }

}  // namespace

OperandStack::OperandStack(const Program& program, Routine& routine, bool optimize)
    : program_(program),
      routine_(routine),
      optimize_(optimize),
      firstPlace_(static_cast<uint32_t>(routine.source->locals.size())),
      holders_(firstPlace_),
      lentUntil_(firstPlace_) {
  routine.frameSize = firstPlace_ + kSpareSlots;
}

void OperandStack::push(StackEntry entry) {
  const bool counted = entry.keeping == Keeping::Counted;
  entries_.push_back(entry);
  routine_.frameSize = std::max(routine_.frameSize, placeOf(size()) + kSpareSlots);
  if (counted) count(top());
  if (!optimize_) own(top());
}

void OperandStack::count(size_t position) {
  StackEntry& entry = entries_[position];
  entry.keeping = Keeping::Counted;
  entry.lender = kNone;
  entry.hold = routine_.holds.size();
  routine_.holds.push_back({placeOf(position), static_cast<uint32_t>(routine_.ops.size()), UINT32_MAX});
}

void OperandStack::pop(size_t count) {
  for (; count > 0; --count) {
    if (entries_.back().keeping == Keeping::Counted) {
      routine_.holds[entries_.back().hold].end = static_cast<uint32_t>(routine_.ops.size());
    }
    entries_.pop_back();
  }
  fetched_ = std::min(fetched_, size());
  owned_ = std::min(owned_, size());
}

void OperandStack::discard(size_t count) {
  for (; count > 0; --count) {
    if (entries_.back().keeping == Keeping::Counted) append({ops::replaceCell(Mode::Constant), placeOf(top())});
    pop();
  }
}

void OperandStack::append(const Op& op, Span first, Span second) {
  forgetLatest();
  routine_.ops.push_back(op);
  routine_.spans.push_back({routine_.source->code[at_].span, first, second});
}

void OperandStack::noteLatest(Register which) {
  if (entries_.back().producer == routine_.ops.size() - 1) slotIn(which) = entries_.back().operand.first;
}

Mode OperandStack::modeOf(size_t position, Register which) {
  const StackEntry& entry = entries_[position];
  return optimize_ && entry.mode == Mode::Frame && entry.operand.first == slotIn(which) ? Mode::Latest : entry.mode;
}

std::array<Mode, 2> OperandStack::modesOfTwo(Register which) {
  fetchBelow(top(2));
  return {modeOf(top(2), which), modeOf(top(), which)};
}

Mode OperandStack::modeOfTop(Register which) {
  fetchBelow(top());
  return modeOf(top(), which);
}

void OperandStack::fetchBelow(size_t end) {
  for (; fetched_ < end; ++fetched_) {
    if (isUnfetched(entries_[fetched_])) toPlace(fetched_);
  }
}

void OperandStack::emit(const Op& op, size_t used, Span first, Span second) {
  fetchBelow(top(used));
  append(op, first, second);
}

void OperandStack::produce(Op op, size_t used, TypeId type, Keeping keeping) {
  const size_t first = top(used);
  const bool releases = std::any_of(entries_.begin() + static_cast<ptrdiff_t>(first), entries_.end(),
                                    [](const StackEntry& entry) { return entry.keeping == Keeping::Counted; });
  op.slot = placeOf(releases ? size() : first);
  emit(op, used, used > 0 ? entries_[first].span : Span(), used > 1 ? entries_[first + 1].span : Span());
  if (type == kVoidType) return discard(used);

  StackEntry result{Mode::Frame, slotOperand(op.slot), type, onHeap(type) ? keeping : Keeping::Needless};
  if (result.keeping == Keeping::Borrowed) {
    result.lender = entries_[first].lender;
    if (entries_[first].keeping == Keeping::Needless) result.keeping = Keeping::Needless;
  }
  if (!releases) {
    result.producer = routine_.ops.size() - 1;
    pop(used);
    return push(result);
  }
  push(result);
  collapse(used);
}

void OperandStack::collapse(size_t used) {
  if (entries_.back().keeping == Keeping::Borrowed) own(top());
  StackEntry result = entries_.back();
  pop();
  discard(used - 1);
  const bool replaces = entries_.back().keeping == Keeping::Counted;
  append({replaces ? ops::replaceCell(Mode::Frame) : ops::move(Mode::Frame), placeOf(top()), 0, result.operand});
  pop();
  result.operand = slotOperand(placeOf(size()));
  result.producer = replaces ? SIZE_MAX : routine_.ops.size() - 1;
  push(result);
}

void OperandStack::toPlace(size_t position) {
  StackEntry& entry = entries_[position];
  if (entry.mode == Mode::Frame && entry.operand.first == placeOf(position)) return;
  fetchBelow(position);
  // A move leaves the float register alone.
  const uint32_t latestFloat = slotIn(Register::Float) == placeOf(position) ? kNone : slotIn(Register::Float);
  append({ops::move(entry.mode), placeOf(position), 0, entry.operand}, entry.span);
  latest_ = {placeOf(position), latestFloat};
  entry.mode = Mode::Frame;
  entry.operand = slotOperand(placeOf(position));
  if (entry.keeping == Keeping::Needless) entry.lender = kNone;
}

uint32_t OperandStack::toSlot(size_t position) {
  if (entries_[position].mode != Mode::Frame) toPlace(position);
  return entries_[position].operand.first;
}

int32_t OperandStack::toPlaces(size_t count) {
  fetchBelow(size());
  for (size_t position = top(count); position < size(); ++position) toPlace(position);
  return static_cast<int32_t>(placeOf(top(count)));
}

bool OperandStack::canTake(size_t position) const {
  const uint32_t local = entries_[position].lender;
  if (entries_[position].operand.first != local || !holders_[local] || at_ < lentUntil_[local]) return false;
  return isDeadAfter(program_, *routine_.source, at_, local) &&
         std::count_if(entries_.begin() + static_cast<ptrdiff_t>(owned_), entries_.end(),
                       [&](const StackEntry& entry) { return entry.lender == local; }) == 1;
}

void OperandStack::own(size_t position) {
  StackEntry& entry = entries_[position];
  if (entry.keeping == Keeping::Counted) return;
  if (entry.keeping == Keeping::Borrowed) {
    toSlot(position);
    fetchBelow(position);
    append({canTake(position) ? ops::takeCell : ops::copyCell, placeOf(position), 0, entry.operand});
    entry.operand = slotOperand(placeOf(position));
    entry.producer = SIZE_MAX;
  }
  toPlace(position);
  if (onHeap(entry.type)) count(position);
}

void OperandStack::ownAll(size_t spared) {
  for (; owned_ < top(spared); ++owned_) {
    own(owned_);
    entries_[owned_].producer = SIZE_MAX;
  }
}

void OperandStack::detach(uint32_t local, size_t spared) {
  for (size_t position = owned_; position < top(spared); ++position) {
    if (entries_[position].lender == local) own(position);
  }
}

void OperandStack::storeLocal(uint32_t local, bool releasesOld) {
  detach(local, 1);
  if (releasesOld && entries_.back().mode != Mode::Constant) own(top());
  const StackEntry& value = entries_.back();
  if (releasesOld) {
    emit({ops::replaceCell(value.mode), local, 0, value.operand}, 1);
  } else if (optimize_ && value.producer == routine_.ops.size() - 1) {
    for (uint32_t& slot : latest_) slot = slot == routine_.ops.back().slot ? local : kNone;
    routine_.ops.back().slot = local;
  } else {
    emit({ops::move(value.mode), local, 0, value.operand}, 1, value.span);
    slotIn(Register::Plain) = local;
  }
  pop();
}

std::vector<TypeId> OperandStack::types() const {
  std::vector<TypeId> found;
  for (const StackEntry& entry : entries_) found.push_back(entry.type);
  return found;
}

void OperandStack::reset(const std::vector<TypeId>& types) {
  pop(size());
  for (const TypeId type : types) {
    push({Mode::Frame, slotOperand(placeOf(size())), type, onHeap(type) ? Keeping::Counted : Keeping::Needless});
  }
  fetched_ = owned_ = size();
}

}  // namespace pbml::vm
