#pragma once

#include <vector>

#include "vm/interp/ops.hpp"

namespace pbml::vm {

/// How a value on the stack keeps its cell alive.
enum class Keeping : uint8_t {
  /// It is no cell, or a frozen one.
  Needless,
  /// A local holds it, or holds the value that it is a part of.
  Borrowed,
  Counted
};

/// A handler's `latest` and `latestFloat`.
enum class Register : uint8_t { Plain, Float };

/// A value on the stack. Pushing a local, constant, attribute or item emits nothing: the entry just says where the
/// value is, and the op that uses it fetches it from there.
struct StackEntry {
  Mode mode = Mode::Frame;
  Operand operand;
  TypeId type = kNone;
  Keeping keeping = Keeping::Needless;
  /// The local that must not change while the entry stays as it is.
  uint32_t lender = kNone;
  /// Where a failure to fetch it points.
  Span span = {};
  /// The op that has just put it in its place, and could as well put it in a local.
  size_t producer = SIZE_MAX;
  /// Of a counted one, in `Routine::holds`.
  size_t hold = 0;
};

/// The stack as it will be when the ops emitted so far have run. Positions count from the bottom.
class OperandStack {
 public:
  OperandStack(const Program& program, Routine& routine, bool optimize);

  size_t size() const { return entries_.size(); }
  /// The position of the lowest of the top `count` entries.
  size_t top(size_t count = 1) const { return entries_.size() - count; }
  const StackEntry& operator[](size_t position) const { return entries_[position]; }
  uint32_t placeOf(size_t position) const { return firstPlace_ + static_cast<uint32_t>(position); }
  bool onHeap(TypeId type) const { return program_.types[type].onHeap(); }

  /// The instruction being translated.
  void moveTo(size_t at) { at_ = at; }
  /// Whether a local holds a count, and so can give it away at its last use.
  void setHolder(uint32_t local, bool holds) { holders_[local] = holds; }
  /// A loop borrows the local's value until that instruction.
  void lendUntil(uint32_t local, size_t end) { lentUntil_[local] = std::max(lentUntil_[local], end); }

  void setSpan(size_t position, Span span) { entries_[position].span = span; }
  void push(StackEntry entry);
  void pushConstant(TypeId type, Slot value) { push({Mode::Constant, Operand::ofBits(value), type}); }
  /// Forgets entries, whose counts the last op has taken over.
  void pop(size_t count = 1);
  /// Pops entries and releases those that are counted.
  void discard(size_t count);

  /// Emits an op that uses the top `used` entries, after fetching all that come before them.
  void emit(const Op& op, size_t used = 0, Span first = {}, Span second = {});
  /// Emits an op that borrows the top `used` entries, and replaces them with its result, unless that is void.
  /// A `Borrowed` result is a part of the first of them.
  void produce(Op op, size_t used, TypeId type, Keeping keeping = Keeping::Counted);
  /// Replaces the top `used` entries with the one that is above them.
  void collapse(size_t used);

  /// Fetches the entry, if it is not in a slot. Gives the slot.
  uint32_t toSlot(size_t position);
  /// Puts the top `count` entries side by side, and gives the first one's slot.
  int32_t toPlaces(size_t count);
  /// Puts the entry in its place, with a count of its own.
  void own(size_t position);
  /// Owns all but the top `spared` entries, as every path to a jump's target must.
  void ownAll(size_t spared = 0);
  /// Makes all entries independent of a local that is about to change.
  void detach(uint32_t local, size_t spared = 0);
  /// The last op has left its result, the top entry, in that register too.
  void noteLatest(Register which);
  void forgetLatest() { latest_ = {kNone, kNone}; }
  /// The modes of the top two entries, or of the top one, for the next op, which can read that register.
  std::array<Mode, 2> modesOfTwo(Register which = Register::Plain);
  Mode modeOfTop(Register which = Register::Plain);
  void fetchBelow(size_t end);
  void storeLocal(uint32_t local, bool releasesOld);

  std::vector<TypeId> types() const;
  /// Starts again with owned entries of these types.
  void reset(const std::vector<TypeId>& types);

 private:
  void append(const Op& op, Span first = {}, Span second = {});
  uint32_t& slotIn(Register which) { return latest_.at(static_cast<size_t>(which)); }
  Mode modeOf(size_t position, Register which);
  void toPlace(size_t position);
  void count(size_t position);
  bool canTake(size_t position) const;

  const Program& program_;
  Routine& routine_;
  bool optimize_;
  uint32_t firstPlace_;
  size_t at_ = 0;
  /// For each `Register`, the slot whose value it has.
  std::array<uint32_t, 2> latest_ = {kNone, kNone};
  std::vector<StackEntry> entries_;
  /// No entry below these is still to be fetched, or is not owned.
  size_t fetched_ = 0;
  size_t owned_ = 0;
  std::vector<bool> holders_;
  std::vector<size_t> lentUntil_;
};

inline Operand slotOperand(uint32_t slot) { return {slot, 0}; }

}  // namespace pbml::vm
