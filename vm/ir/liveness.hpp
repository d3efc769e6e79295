#pragma once

#include <functional>

#include "vm/ir/code.hpp"

namespace pbml::vm::ir {

/// Calls `visit` with each slot that the instruction needs, and with the lender of each that is borrowed.
template <typename Visit>
void forEachNeed(const Code& code, const Instruction& instruction, Visit visit) {
  forEachUse(instruction, [&](SlotId slot) {
    visit(slot);
    if (code.slots[slot].lender != kNone) visit(code.slots[slot].lender);
  });
}

/// Calls `visit` with each slot that the instruction gives a new value.
template <typename Visit>
void forEachDefinition(const Instruction& instruction, Visit visit) {
  if (instruction.result != kNone) visit(instruction.result);
  for (const SlotId variable : loopVariablesOf(instruction)) visit(variable);
}

/// For each block, the slots that `matters` whose values some path from its start needs, in ascending order. The time
/// that this takes grows with the answer, and not with the number of slots times that of blocks.
std::vector<std::vector<SlotId>> findLiveSlots(const Code& code, const std::function<bool(SlotId)>& matters);

}  // namespace pbml::vm::ir
