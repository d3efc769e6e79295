#include "vm/ir/counts.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "vm/ir/inputs.hpp"
#include "vm/ir/liveness.hpp"

namespace pbml::vm::ir {

Counts::Counts(const Code& code) : code_(&code) {
  for (SlotId parameter = 0; parameter < code.source->parameterCount; ++parameter) {
    if (code.isCell(parameter)) slots_.insert(parameter);
  }
}

void Counts::complain(SlotId slot, std::string_view complaint) {
  if (fault_.empty()) fault_ = fmt::format("%{} {}", slot, complaint);
}

void Counts::take(const Input& input) {
  if (!input.isSlot()) return;
  if (code_->slots[input.slot].holding == Holding::Borrowed) complain(input.slot, "is given away, but only borrowed");
  slots_.erase(input.slot);
}

void Counts::begin(const Instruction& instruction) {
  forEachNeed(*code_, instruction, [&](SlotId slot) {
    if (code_->slots[slot].holding == Holding::Owned && !slots_.contains(slot))
      complain(slot, "is needed without a count");
  });
  for (size_t index = 0; index < instruction.inputs.size(); ++index) {
    if (useOf(instruction, index) == Use::GivesAway) take(instruction.inputs[index]);
  }
}

void Counts::finish(const Instruction& instruction) {
  for (size_t index = 0; index < instruction.inputs.size(); ++index) {
    if (useOf(instruction, index) == Use::Consumes) take(instruction.inputs[index]);
  }
  const bool returns = instruction.is(Operation::Return) || instruction.is(Operation::ReturnValue);
  if (returns && !slots_.empty()) complain(*slots_.begin(), "still holds a count at the return");
  if (instruction.result == kNone) return;
  const SlotInfo& result = code_->slots[instruction.result];
  const auto sharer = std::ranges::find_if(slots_, [&](SlotId slot) { return code_->slots[slot].home == result.home; });
  if (sharer != slots_.end()) complain(*sharer, "is overwritten while it holds a count");
  if (result.holding != Holding::Owned) return;
  const bool copiesUncounted = instruction.is(Operation::Copy) && instruction.inputs.front().isSlot() &&
                               code_->slots[instruction.inputs.front().slot].holding != Holding::Frozen;
  if (copiesUncounted) complain(instruction.result, "is given a cell without a count");
  slots_.insert(instruction.result);
}

namespace {

Counts countsAfter(const Block& block, Counts counts) {
  for (const Instruction& instruction : block.instructions) {
    counts.begin(instruction);
    counts.finish(instruction);
  }
  return counts;
}

}  // namespace

std::vector<std::optional<Counts>> countsAtStarts(const Code& code) {
  std::vector<std::optional<Counts>> starts(code.blocks.size());
  starts.front().emplace(code);
  for (std::vector<BlockId> waiting = {0}; !waiting.empty();) {
    const BlockId block = waiting.back();
    waiting.pop_back();
    const Counts atEnd = countsAfter(code.blocks[block], starts[block].value());
    code.forEachSuccessor(block, [&](BlockId successor) {
      if (starts[successor]) return;
      starts[successor] = atEnd;
      waiting.push_back(successor);
    });
  }
  return starts;
}

std::optional<std::string> findMiscount(const Code& code) {
  const std::vector<std::optional<Counts>> starts = countsAtStarts(code);
  std::optional<std::string> fault;
  for (BlockId block = 0; block < code.blocks.size() && !fault; ++block) {
    if (!starts[block]) continue;
    const Counts atEnd = countsAfter(code.blocks[block], starts[block].value());
    code.forEachSuccessor(block, [&](BlockId successor) {
      if (starts[successor].value().slots() != atEnd.slots())
        fault = fmt::format("the paths to b{} hold different counts", successor);
    });
    if (!atEnd.fault().empty()) fault = atEnd.fault();
  }
  return fault;
}

}  // namespace pbml::vm::ir
