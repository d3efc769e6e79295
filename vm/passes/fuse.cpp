#include <algorithm>

#include "vm/ir/inputs.hpp"
#include "vm/passes/passes.hpp"

namespace pbml::vm {

namespace {

/// The read as an input of another instruction, if it is one that can be.
std::optional<ir::Input> asFusedInput(const ir::Code& code, const ir::Instruction& read) {
  using Kind = ir::Input::Kind;
  if (read.result == kNone || !code.isTemporary(read.result) || read.isObserved) return std::nullopt;
  const TypeId type = code.slots[read.result].type;
  switch (read.operation) {
    case ir::Operation::Copy: return read.inputs[0];
    case ir::Operation::LoadColumn:
      return ir::Input{Kind::Attribute, type, read.inputs[0].slot, read.second, 0, read.span};
    case ir::Operation::ListItem:
      return ir::Input{Kind::Item, type, read.inputs[0].slot, read.inputs[1].slot, 0, read.span};
    case ir::Operation::StructField: return ir::Input{Kind::Field, type, read.inputs[0].slot, read.first, 0, read.span};
    default: return std::nullopt;
  }
}

/// Nothing may come between a read and its user, since the read can fail and what it reads can change. An instruction
/// fetches its inputs from left to right, so they are fused from right to left.
void fuseReads(const ir::Code& code, std::vector<ir::Instruction>& earlier, ir::Instruction& user) {
  for (size_t index = user.inputs.size(); index-- > 0 && !earlier.empty();) {
    ir::Input& input = user.inputs[index];
    if (!input.is(earlier.back().result) || ir::placementOf(user, index) != ir::Placement::Anywhere) continue;
    if (user.is(ir::Operation::ReturnValue) && earlier.back().is(ir::Operation::Move) && code.isTemporary(input.slot)) {
      input = earlier.back().inputs[0];
    } else if (const std::optional<ir::Input> fused = asFusedInput(code, earlier.back())) {
      input = *fused;
    } else {
      return;
    }
    earlier.pop_back();
  }
}

/// Has an instruction put its result straight where the next one would move it.
bool fuseStore(const ir::Code& code, ir::Instruction& maker, const ir::Instruction& store) {
  if (!store.is(ir::Operation::Copy) && !store.is(ir::Operation::Move)) return false;
  if (!store.inputs[0].is(maker.result) || !code.isTemporary(maker.result)) return false;
  if (maker.is(ir::Operation::AppendText) || maker.is(ir::Operation::AppendList)) return false;
  maker.result = store.result;
  return true;
}

/// `if (…) n++;`, whose outcome is often as good as random, is quicker without a branch.
void countInsteadOfBranching(ir::Code& code) {
  const std::vector<std::vector<ir::BlockId>> predecessors = code.predecessors();
  for (ir::BlockId block = 0; block < code.blocks.size(); ++block) {
    if (code.blocks[block].target() != block + 2 || predecessors[block + 1].size() != 1) continue;
    ir::Instruction& branch = code.blocks[block].instructions.back();
    std::vector<ir::Instruction>& body = code.blocks[block + 1].instructions;
    if (!branch.is(ir::Operation::Branch) || !branch.inputs[1].isConstant() || body.size() != 1) continue;
    const ir::Instruction& sum = body.front();
    if (!sum.is(ir::Operation::IntAdd) || !sum.inputs[0].is(sum.result) || !sum.inputs[1].isConstant() ||
        sum.inputs[1].bits != 1)
      continue;
    branch.operation = ir::Operation::CountIf;
    branch.first = static_cast<uint32_t>(ir::oppositeOf(static_cast<ir::Operation>(branch.first)));
    branch.changed = sum.result;
    branch.target = kNone;
    branch.span = sum.span;
    body.clear();
  }
}

}  // namespace

void fuseNeighbours(ir::Code& code) {
  for (ir::Block& block : code.blocks) {
    std::vector<ir::Instruction> kept;
    kept.reserve(block.instructions.size());
    for (ir::Instruction& instruction : block.instructions) {
      if (!kept.empty() && fuseStore(code, kept.back(), instruction)) continue;
      fuseReads(code, kept, instruction);
      kept.push_back(std::move(instruction));
    }
    block.instructions = std::move(kept);
  }
  countInsteadOfBranching(code);
}

}  // namespace pbml::vm
