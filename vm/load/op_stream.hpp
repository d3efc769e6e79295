#pragma once

#include <map>
#include <set>

#include "vm/interp/make_op.hpp"
#include "vm/ir/code.hpp"

namespace pbml::vm {

/// A routine's ops as they are written. It knows where each block begins, which slots hold a count at each op, and
/// which value the op before has left in a register.
class OpStream {
 public:
  /// A handler's `latest` and `latestFloat`.
  enum class Register : uint8_t { None, Plain, Float };

  OpStream(const ir::Code& code, Routine& routine);

  void beginBlock(ir::BlockId block, bool isTarget);

  /// The following ops are for this instruction, and these slots must be released if they fail.
  void beginInstruction(const ir::Instruction& instruction, const std::set<ir::SlotId>& counted);

  /// `leaves` is the register in which the op also leaves its result.
  void add(const Op& op, Register leaves = Register::None);
  void addJump(const Op& op);

  make::FrameSlot homeOf(ir::SlotId slot) const { return {slot == kNone ? firstFree().index : code_.slots[slot].home}; }
  make::FrameSlot firstFree() const { return {instruction_->firstFreeHome}; }

  /// `reads` is the register that the op can take the input from.
  make::Source sourceOf(const ir::Input& input, Register reads = Register::None) const;

  void finish();

 private:
  const ir::Code& code_;
  Routine& routine_;
  const ir::Instruction* instruction_ = nullptr;
  std::vector<size_t> blockStarts_;
  /// Each op that jumps, and its target.
  std::vector<std::pair<size_t, ir::BlockId>> jumps_;
  /// For each slot that now holds a count, its place in `Routine::holds`.
  std::map<ir::SlotId, size_t> openHolds_;
  Register latest_ = Register::None;
  uint32_t homeOfLatest_ = 0;
};

}  // namespace pbml::vm
