#include <unordered_map>

#include <span>
#include "vm/interp/ops.hpp"
#include "vm/ir/inputs.hpp"
#include "vm/passes/passes.hpp"

namespace pbml::vm {

namespace {

std::optional<Slot> valueOf(ir::Operation operation, std::span<const Slot> inputs) {
  if (ir::isBinary(operation)) return ops::fold(static_cast<Opcode>(operation), inputs[0], inputs[1]);
  if (operation == ir::Operation::IntToFloat) return fromFloat(static_cast<double>(inputs[0]));
  if (operation == ir::Operation::IntNegate && inputs[0] != INT64_MIN) return -inputs[0];
  return std::nullopt;
}

/// Works on one block, in which it is plain to see whether a local changes between its copy and the use of that.
class Propagator {
 public:
  Propagator(const ir::Code& code, std::vector<ir::Instruction>& instructions)
      : code_(code), instructions_(instructions), isNeedless_(instructions.size()) {}

  void run() {
    for (position_ = 0; position_ < instructions_.size(); ++position_) {
      ir::Instruction& instruction = instructions_[position_];
      if (!fold(instruction)) {
        for (size_t index = 0; index < instruction.inputs.size(); ++index) forward(instruction, index);
      }
      if (instruction.result != kNone) latestChanges_[instruction.result] = position_;
      if (instruction.changed != kNone) latestChanges_[instruction.changed] = position_;
      if (instruction.drivesGame) copies_.clear();
      if (isForwardable(instruction)) copies_[instruction.result] = position_;
    }
    size_t kept = 0;
    for (size_t index = 0; index < instructions_.size(); ++index) {
      if (!isNeedless_[index] && kept++ != index) instructions_[kept - 1] = std::move(instructions_[index]);
    }
    instructions_.resize(kept);
  }

 private:
  bool isForwardable(const ir::Instruction& instruction) const {
    if (!instruction.is(ir::Operation::Copy) || !code_.isTemporary(instruction.result) ||
        code_.slots[instruction.result].isJoin)
      return false;
    return instruction.inputs.front().isConstant() || !code_.isTemporary(instruction.inputs.front().slot);
  }

  /// Where the input is copied from, or the input itself.
  const ir::Input& sourceOf(const ir::Input& input) const {
    const auto copy = input.isSlot() ? copies_.find(input.slot) : copies_.end();
    return copy == copies_.end() ? input : instructions_[copy->second].inputs.front();
  }

  bool fold(ir::Instruction& instruction) {
    std::vector<Slot> values;
    for (const ir::Input& input : instruction.inputs) {
      if (!sourceOf(input).isConstant()) return false;
      values.push_back(sourceOf(input).bits);
    }
    const std::optional<Slot> value = valueOf(instruction.operation, values);
    if (!value) return false;
    for (const ir::Input& input : instruction.inputs) {
      if (input.isSlot()) isNeedless_[copies_.at(input.slot)] = true;
    }
    instruction.operation = ir::Operation::Copy;
    instruction.inputs = {ir::Input::constant(code_.slots[instruction.result].type, *value)};
    return true;
  }

  void forward(ir::Instruction& instruction, size_t index) {
    ir::Input& input = instruction.inputs[index];
    const ir::Input& source = sourceOf(input);
    const ir::Placement placement = ir::placementOf(instruction, index);
    if (&source == &input || placement == ir::Placement::Home) return;
    const size_t copy = copies_.at(input.slot);
    if (source.isConstant()) {
      if (placement != ir::Placement::Anywhere) return;
    } else {
      const auto change = latestChanges_.find(source.slot);
      if ((change != latestChanges_.end() && change->second > copy) || instruction.changed == source.slot) return;
      if (code_.isCell(source.slot) && ir::useOf(instruction, index) != ir::Use::Borrows) return;
    }
    isNeedless_[copy] = true;
    input = source;
  }

  const ir::Code& code_;
  std::vector<ir::Instruction>& instructions_;
  std::vector<bool> isNeedless_;
  size_t position_ = 0;
  // These give positions, by slot.
  std::unordered_map<ir::SlotId, size_t> copies_;
  std::unordered_map<ir::SlotId, size_t> latestChanges_;
};

}  // namespace

void propagateAndFold(ir::Code& code) {
  for (ir::Block& block : code.blocks) Propagator(code, block.instructions).run();
}

}  // namespace pbml::vm
