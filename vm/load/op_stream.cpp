#include "vm/load/op_stream.hpp"

#include <algorithm>

#include "core/debug/assert.hpp"

namespace pbml::vm {

namespace {

/// Room above the temporaries for a result that cannot yet replace its inputs, and for a native's calls to begin.
constexpr uint32_t kSpareSlots = 4;

}  // namespace

OpStream::OpStream(const ir::Code& code, Routine& routine)
    : code_(code), routine_(routine), blockStarts_(code.blocks.size()) {
  routine.frameSize = kSpareSlots;
  for (const ir::SlotInfo& slot : code.slots)
    routine.frameSize = std::max(routine.frameSize, slot.home + 1 + kSpareSlots);
}

void OpStream::beginBlock(ir::BlockId block, bool isTarget) {
  blockStarts_[block] = routine_.ops.size();
  if (isTarget) latest_ = Register::None;
}

void OpStream::beginInstruction(const ir::Instruction& instruction, const std::set<ir::SlotId>& counted) {
  instruction_ = &instruction;
  const auto here = static_cast<uint32_t>(routine_.ops.size());
  std::erase_if(openHolds_, [&](const auto& open) {
    if (counted.contains(open.first)) return false;
    routine_.holds[open.second].end = here;
    return true;
  });
  for (const ir::SlotId slot : counted) {
    if (openHolds_.try_emplace(slot, routine_.holds.size()).second)
      routine_.holds.push_back({code_.slots[slot].home, here, UINT32_MAX});
  }
}

void OpStream::add(const Op& op, Register leaves) {
  // An op has two operands that can fail to be fetched, and they are its last inputs unless it has just one such.
  OpSpans spans{instruction_->span, instruction_->span, instruction_->span};
  const std::vector<ir::Input>& inputs = instruction_->inputs;
  const size_t first =
      instruction_->is(ir::Operation::StoreItem) || instruction_->is(ir::Operation::WriteToLane) ? 1 : 0;
  for (size_t index = first; index < std::min(inputs.size(), first + 2); ++index) {
    if (inputs[index].span.valid()) spans.at(index - first + 1) = inputs[index].span;
  }
  routine_.ops.push_back(op);
  routine_.spans.push_back(spans);
  latest_ = leaves;
  homeOfLatest_ = op.slot;
}

void OpStream::addJump(const Op& op) {
  jumps_.emplace_back(routine_.ops.size(), instruction_->target);
  add(op);
}

make::Source OpStream::sourceOf(const ir::Input& input, Register reads) const {
  if (input.isConstant()) return {Mode::Constant, Operand::ofBits(input.bits)};
  const uint32_t home = code_.slots[input.slot].home;
  switch (input.kind) {
    case ir::Input::Kind::Attribute: return {Mode::Attribute, {home, input.part}};
    case ir::Input::Kind::Item: return {Mode::Item, {home, code_.slots[input.part].home}};
    case ir::Input::Kind::Field: return {Mode::Field, {home, input.part}};
    default:
      return {reads != Register::None && reads == latest_ && home == homeOfLatest_ ? Mode::Latest : Mode::Frame,
              {home, 0}};
  }
}

void OpStream::finish() {
  for (const auto& [op, target] : jumps_) {
    PBML_ASSERT(blockStarts_[target] < routine_.ops.size(), "A jump leads to an op.");
    make::aim(routine_.ops[op], static_cast<std::ptrdiff_t>(blockStarts_[target]) - static_cast<std::ptrdiff_t>(op));
  }
  // Every op has another after it, which `Machine::originalOf` looks at.
  routine_.ops.emplace_back();
  std::erase_if(routine_.holds, [](const Hold& hold) { return hold.begin == hold.end; });
}

}  // namespace pbml::vm
