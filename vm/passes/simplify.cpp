#include <algorithm>

#include "vm/interp/ops.hpp"
#include "vm/ir/inputs.hpp"
#include "vm/passes/passes.hpp"

namespace pbml::vm {

namespace {

using ir::Operation;

/// The comparison that the instruction makes or branches on, if it tests a truth value against false.
std::optional<Operation> testOfTruth(const ir::Instruction& instruction) {
  const Operation test =
      instruction.is(Operation::Branch) ? static_cast<Operation>(instruction.first) : instruction.operation;
  if (test != Operation::IntEqual && test != Operation::IntNotEqual) return std::nullopt;
  return instruction.inputs[1].isConstant() && instruction.inputs[1].bits == 0 ? std::optional(test) : std::nullopt;
}

/// `!(a < b)` is `a >= b`, and a branch on it needs no truth value.
bool mergeComparison(const ir::Code& code, ir::Instruction& earlier, const ir::Instruction& later) {
  const std::optional<Operation> test = testOfTruth(later);
  if (!test || !ir::isComparison(earlier.operation) || !later.inputs[0].is(earlier.result) ||
      !code.isTemporary(earlier.result))
    return false;
  if (*test == Operation::IntEqual) earlier.operation = ir::oppositeOf(earlier.operation);
  earlier.result = later.result;
  if (later.is(Operation::Branch)) {
    earlier.first = static_cast<uint32_t>(std::exchange(earlier.operation, Operation::Branch));
    earlier.target = later.target;
  }
  return true;
}

/// `counts[key] += n` is most of what local maps are used for, and needs only one look-up.
bool mergeMapAddition(const ir::Code& code, std::vector<ir::Instruction>& earlier, const ir::Instruction& store) {
  constexpr std::ptrdiff_t kLongestAmount = 32;
  ir::Instruction& sum = earlier.back();
  if (!store.is(Operation::StoreMapValue) || !sum.is(Operation::IntAdd) || !store.inputs[1].is(sum.result) ||
      sum.span != store.span)
    return false;
  const ir::Input& key = store.inputs[0];
  const auto reach = earlier.rbegin() + std::min(std::ssize(earlier), kLongestAmount);
  const auto read = std::find_if(earlier.rbegin() + 1, reach, [&](const ir::Instruction& other) {
    const auto affects = [&](ir::SlotId slot) { return other.result == slot || other.changed == slot; };
    return sum.inputs[0].is(other.result) || affects(store.changed) || affects(key.slot) || other.drivesGame;
  });
  if (read == reach || !read->is(Operation::MapValue) || !sum.inputs[0].is(read->result) ||
      !code.isTemporary(read->result) || !read->inputs[0].is(store.changed) || !read->inputs[1].is(key.slot)) {
    return false;
  }
  sum.operation = Operation::AddToMapValue;
  sum.inputs[0] = key;
  sum.changed = store.changed;
  sum.result = kNone;
  earlier.erase(std::prev(read.base()));
  return true;
}

/// Gives false if the branch is never taken.
bool foldBranch(ir::Instruction& branch) {
  if (!branch.is(Operation::Branch) || !branch.inputs[0].isConstant() || !branch.inputs[1].isConstant()) return true;
  const bool isTaken = ops::fold(static_cast<Opcode>(branch.first), branch.inputs[0].bits, branch.inputs[1].bits) != 0;
  branch.operation = Operation::Jump;
  branch.inputs.clear();
  return isTaken;
}

void simplifyBlock(const ir::Code& code, ir::Block& block) {
  std::vector<ir::Instruction> kept;
  kept.reserve(block.instructions.size());
  for (ir::Instruction& instruction : block.instructions) {
    if (!kept.empty() && (mergeComparison(code, kept.back(), instruction) || mergeMapAddition(code, kept, instruction)))
      continue;
    if (foldBranch(instruction)) kept.push_back(std::move(instruction));
  }
  block.instructions = std::move(kept);
}

void returnInsteadOfJumping(ir::Code& code) {
  for (ir::Block& block : code.blocks) {
    if (block.target() == kNone || !block.instructions.back().is(Operation::Jump)) continue;
    const std::vector<ir::Instruction>& there = code.blocks[block.target()].instructions;
    if (there.size() == 1 && (there[0].is(Operation::Return) || there[0].is(Operation::ReturnValue)))
      block.instructions.back() = there[0];
  }
}

void dropUnreachedBlocks(ir::Code& code) {
  // Whatever a path reaches, it first reaches by going forward.
  std::vector<bool> isReached(code.blocks.size());
  isReached.front() = true;
  std::vector<ir::BlockId> newIds;
  std::vector<ir::Block> kept;
  for (ir::BlockId block = 0; block < code.blocks.size(); ++block) {
    newIds.push_back(static_cast<ir::BlockId>(kept.size()));
    if (!isReached[block]) continue;
    code.forEachSuccessor(block, [&](ir::BlockId successor) { isReached[successor] = true; });
    kept.push_back(std::move(code.blocks[block]));
  }
  for (ir::Block& block : kept) {
    if (block.target() != kNone) block.instructions.back().target = newIds[block.target()];
  }
  code.blocks = std::move(kept);
}

}  // namespace

void simplify(ir::Code& code) {
  for (ir::Block& block : code.blocks) simplifyBlock(code, block);
  returnInsteadOfJumping(code);
  dropUnreachedBlocks(code);
}

}  // namespace pbml::vm
