#include "vm/ir/holdings.hpp"

#include <algorithm>

#include "vm/ir/inputs.hpp"
#include "vm/ir/liveness.hpp"

namespace pbml::vm::ir {

namespace {

/// Whether the result is the first input or a part of it, with no count of its own.
bool givesPartOfInput(const Instruction& instruction) {
  return instruction.is(Operation::Copy) || instruction.is(Operation::ListItem) ||
         instruction.is(Operation::StructField) || instruction.is(Operation::MapValue);
}

bool givesFrozenCell(const Instruction& instruction) {
  return instruction.is(Operation::LoadColumn) || instruction.is(Operation::LoadMember) ||
         instruction.is(Operation::All);
}

/// Positions count instructions through all blocks. Control flow is structured, so whatever runs between a temporary's
/// definition and its use, or within a loop, lies between the two positions.
class HoldingChooser {
 public:
  HoldingChooser(Code& code, bool mayBorrow)
      : code_(code),
        mayBorrow_(mayBorrow),
        ends_(code.slots.size()),
        mustOwn_(code.slots.size()),
        changes_(code.slots.size()) {}

  void run() {
    survey();
    for (SlotId slot = 0; slot < code_.slots.size(); ++slot) {
      if (code_.isCell(slot)) code_.slots[slot].holding = Holding::Owned;
    }
    size_t position = 0;
    for (Block& block : code_.blocks) {
      std::vector<Instruction> rewritten;
      rewritten.reserve(block.instructions.size());
      for (Instruction& instruction : block.instructions) choose(std::move(instruction), position++, rewritten);
      block.instructions = std::move(rewritten);
    }
  }

 private:
  void survey() {
    std::vector<size_t> starts = {0};
    for (const Block& block : code_.blocks) starts.push_back(starts.back() + block.instructions.size());
    size_t position = 0;
    for (const Block& block : code_.blocks) {
      for (const Instruction& instruction : block.instructions) {
        noteInputs(instruction, position);
        if (instruction.is(Operation::ListEnter)) {
          const size_t exit = starts[instruction.target];
          // The exit may have been merged with a block that lies elsewhere.
          ends_[instruction.changed] = exit > position ? exit : starts.back();
        }
        if (instruction.result != kNone) changes_[instruction.result].push_back(position);
        if (instruction.changed != kNone && instruction.target == kNone)
          changes_[instruction.changed].push_back(position);
        ++position;
      }
    }
  }

  void noteInputs(const Instruction& instruction, size_t position) {
    for (size_t index = 0; index < instruction.inputs.size(); ++index) {
      const Input& input = instruction.inputs[index];
      if (!input.isSlot() || !code_.isTemporary(input.slot)) continue;
      ends_[input.slot] = position + 1;
      if (useOf(instruction, index) != Use::Borrows) mustOwn_[input.slot] = true;
    }
  }

  /// A temporary that nothing uses has no end, and needs no count either.
  bool mayGoWithoutCount(SlotId slot) const {
    return code_.isTemporary(slot) ? !code_.slots[slot].isJoin : ends_[slot] != 0 && changes_[slot].size() == 1;
  }

  bool changesWithin(SlotId local, size_t begin, size_t end) const {
    const auto next = std::ranges::upper_bound(changes_[local], begin);
    return next != changes_[local].end() && *next < end;
  }

  void lend(SlotId from, SlotId to) {
    const SlotInfo source = code_.slots[from];
    code_.slots[to].holding = source.holding == Holding::Frozen ? Holding::Frozen : Holding::Borrowed;
    code_.slots[to].lender = source.holding == Holding::Owned ? from : source.lender;
  }

  void choose(Instruction instruction, size_t position, std::vector<Instruction>& rewritten) {
    for (const SlotId variable : loopVariablesOf(instruction)) {
      if (code_.isCell(variable)) lend(instruction.changed, variable);
    }
    const SlotId result = instruction.result;
    if (result == kNone || !code_.isCell(result) || !(givesPartOfInput(instruction) || givesFrozenCell(instruction))) {
      return rewritten.push_back(std::move(instruction));
    }
    const Input source = instruction.inputs.empty() ? Input::constant(kNone, 0) : instruction.inputs.front();
    if (givesFrozenCell(instruction) || source.isConstant() || code_.slots[source.slot].holding == Holding::Frozen) {
      if (mayGoWithoutCount(result)) code_.slots[result].holding = Holding::Frozen;
      return rewritten.push_back(std::move(instruction));
    }
    // A temporary's home is soon taken by another, so only a local can lend.
    const SlotId lender =
        code_.slots[source.slot].holding == Holding::Owned ? source.slot : code_.slots[source.slot].lender;
    if (mayBorrow_ && mayGoWithoutCount(result) && !mustOwn_[result] && !code_.isTemporary(lender) &&
        !changesWithin(lender, position, ends_[result])) {
      lend(source.slot, result);
      return rewritten.push_back(std::move(instruction));
    }
    if (instruction.is(Operation::Copy)) return rewritten.push_back(std::move(instruction));

    // The part is borrowed for an instant, and then copied with a count.
    const uint32_t spareHome = instruction.firstFreeHome;
    const SlotId part = code_.addTemporary(code_.slots[result].type, spareHome);
    lend(source.slot, part);
    instruction.result = part;
    const Span span = instruction.span;
    rewritten.push_back(std::move(instruction));
    rewritten.push_back({.result = result, .inputs = {code_.inputOf(part)}, .span = span, .firstFreeHome = spareHome});
  }

  Code& code_;
  bool mayBorrow_;
  // By slot.
  /// The position after the last that needs a temporary, or after a list's loop; otherwise 0.
  std::vector<size_t> ends_;
  std::vector<bool> mustOwn_;
  std::vector<std::vector<size_t>> changes_;
};

}  // namespace

void chooseHoldings(Code& code, bool mayBorrow) { HoldingChooser(code, mayBorrow).run(); }

}  // namespace pbml::vm::ir
