#include "vm/ir/ownership.hpp"

#include <algorithm>
#include <set>

#include "vm/ir/holdings.hpp"
#include "vm/ir/inputs.hpp"
#include "vm/ir/liveness.hpp"

namespace pbml::vm::ir {

namespace {

class CountPlacer {
 public:
  CountPlacer(Code& code, const OwnershipOptions& options) : code_(code), options_(options) {}

  void run() {
    live_ = findLiveSlots(code_, [&](SlotId slot) { return isOwned(slot) || isScrubbed(slot); });
    ownedAtEnd_.resize(code_.blocks.size());
    for (BlockId block = 0; block < code_.blocks.size(); ++block) rewrite(block);
    releaseOnEdges();
  }

 private:
  bool isOwned(SlotId slot) const { return code_.slots[slot].holding == Holding::Owned; }

  bool isScrubbed(SlotId slot) const {
    if (!options_.needsScrubbing || code_.isTemporary(slot) || (slot == 0 && code_.source->hasSelf)) return false;
    // A loop goes through its list as it was, and its variables only borrow.
    const bool isChangeable = !code_.isCell(slot) || (isOwned(slot) && !loopLists_.contains(slot));
    return isChangeable && options_.needsScrubbing(code_.slots[slot].type);
  }

  Instruction releaseOf(SlotId slot, Span span) const {
    return {.operation = Operation::Release, .inputs = {code_.inputOf(slot)}, .span = span};
  }

  void appendScrubs(const std::set<SlotId>& live, Span span, std::vector<Instruction>& reversed) const {
    for (const SlotId slot : live) {
      if (isScrubbed(slot)) reversed.push_back({.operation = Operation::Scrub, .changed = slot, .span = span});
    }
  }

  /// Walks backward, so that what is still needed is known at each instruction.
  void rewrite(BlockId block) {
    std::set<SlotId> live;
    code_.forEachSuccessor(block,
                           [&](BlockId successor) { live.insert(live_[successor].begin(), live_[successor].end()); });
    std::vector<Instruction>& instructions = code_.blocks[block].instructions;
    const bool leaves = code_.blocks[block].target() != kNone || !code_.blocks[block].fallsThrough();
    // Nothing can follow the instruction that leaves, so what it needs is released on the way out, or by its failure.
    if (leaves) forEachNeed(code_, instructions.back(), [&](SlotId slot) { live.insert(slot); });
    std::ranges::copy_if(live, std::back_inserter(ownedAtEnd_[block]), [&](SlotId slot) { return isOwned(slot); });

    std::vector<Instruction> reversed;
    reversed.reserve(instructions.size());
    for (; !instructions.empty(); instructions.pop_back()) rewrite(std::move(instructions.back()), live, reversed);
    // A loop in a test may come to an object that an earlier pass has destroyed.
    if (options_.needsScrubbing && block != 0) appendScrubs(live, code_.source->span, reversed);
    for (SlotId parameter = 0; block == 0 && parameter < code_.source->parameterCount; ++parameter) {
      if (isOwned(parameter) && !live.contains(parameter)) reversed.push_back(releaseOf(parameter, code_.source->span));
    }
    instructions.assign(std::make_move_iterator(reversed.rbegin()), std::make_move_iterator(reversed.rend()));
  }

  /// Turns a copy into an owned slot into a `Move` or a `Retain`.
  void countCopy(Instruction& copy, const std::set<SlotId>& live) const {
    const Input& source = copy.inputs.front();
    if (!isOwned(copy.result) || source.isConstant() || code_.slots[source.slot].holding == Holding::Frozen) return;
    const bool isLastUse = isOwned(source.slot) && (!live.contains(source.slot) || source.slot == copy.result);
    copy.operation = isLastUse ? Operation::Move : Operation::Retain;
  }

  /// The owned slots whose last use this is, and whose counts it does not take.
  std::vector<SlotId> releasedAfter(const Instruction& instruction, const std::set<SlotId>& live) const {
    std::set<SlotId> dying;
    forEachNeed(code_, instruction, [&](SlotId slot) {
      if (isOwned(slot) && (!live.contains(slot) || slot == instruction.result)) dying.insert(slot);
    });
    for (size_t index = 0; index < instruction.inputs.size(); ++index) {
      if (useOf(instruction, index) >= Use::Consumes) dying.erase(instruction.inputs[index].slot);
    }
    return {dying.begin(), dying.end()};
  }

  void rewrite(Instruction instruction, std::set<SlotId>& live, std::vector<Instruction>& reversed) {
    if (instruction.is(Operation::Copy)) countCopy(instruction, live);
    if (instruction.drivesGame) appendScrubs(live, instruction.span, reversed);
    const SlotId result = instruction.result;
    const std::vector<SlotId> dying = releasedAfter(instruction, live);
    if (result != kNone && isOwned(result) && !live.contains(result))
      reversed.push_back(releaseOf(result, instruction.span));

    const auto isInTheWay = [&](SlotId slot) { return code_.slots[slot].home == code_.slots[result].home; };
    if (result != kNone && std::ranges::any_of(dying, isInTheWay)) {
      // The result waits in a spare slot until the input whose home it takes has been released.
      instruction.result = code_.addTemporary(code_.slots[result].type, instruction.firstFreeHome);
      code_.slots[instruction.result].holding = code_.slots[result].holding;
      reversed.push_back({.operation = isOwned(result) ? Operation::Move : Operation::Copy,
                          .result = result,
                          .inputs = {code_.inputOf(instruction.result)},
                          .span = instruction.span});
    }
    for (const SlotId slot : dying) reversed.push_back(releaseOf(slot, instruction.span));

    live.erase(result);
    for (const SlotId variable : loopVariablesOf(instruction)) live.erase(variable);
    forEachNeed(code_, instruction, [&](SlotId slot) {
      if (isOwned(slot) || isScrubbed(slot)) live.insert(slot);
    });
    reversed.push_back(std::move(instruction));
  }

  std::vector<Instruction> releasesBetween(BlockId from, BlockId to) const {
    std::vector<Instruction> releases;
    for (const SlotId slot : ownedAtEnd_[from]) {
      if (!std::ranges::binary_search(live_[to], slot)) releases.push_back(releaseOf(slot, code_.source->span));
    }
    return releases;
  }

  /// Where paths part, each releases what only the others need. That takes a block of its own where paths also meet.
  void releaseOnEdges() {
    const std::vector<std::vector<BlockId>> predecessors = code_.predecessors();
    std::vector<std::vector<Instruction>> onFallingThrough(code_.blocks.size());
    std::vector<Block> detours;
    std::vector<BlockId> detoured;
    for (BlockId block = 0; block < code_.blocks.size(); ++block) {
      if (code_.blocks[block].fallsThrough()) onFallingThrough[block] = releasesBetween(block, block + 1);
      const BlockId target = code_.blocks[block].target();
      std::vector<Instruction> releases = target == kNone ? std::vector<Instruction>() : releasesBetween(block, target);
      if (releases.empty()) continue;
      std::vector<Instruction>& there = code_.blocks[target].instructions;
      if (predecessors[target].size() == 1) {
        there.insert(there.begin(), releases.begin(), releases.end());
        continue;
      }
      releases.push_back({.operation = Operation::Jump, .target = target, .span = code_.source->span});
      detours.push_back({std::move(releases)});
      detoured.push_back(block);
    }

    std::vector<Block> blocks;
    std::vector<BlockId> newIds;
    for (BlockId block = 0; block < code_.blocks.size(); ++block) {
      newIds.push_back(static_cast<BlockId>(blocks.size()));
      blocks.push_back(std::move(code_.blocks[block]));
      if (!onFallingThrough[block].empty()) blocks.push_back({std::move(onFallingThrough[block])});
    }
    const size_t firstDetour = blocks.size();
    std::ranges::move(detours, std::back_inserter(blocks));
    for (Block& block : blocks) {
      if (block.target() != kNone) block.instructions.back().target = newIds[block.target()];
    }
    for (size_t index = 0; index < detoured.size(); ++index) {
      blocks[newIds[detoured[index]]].instructions.back().target = static_cast<BlockId>(firstDetour + index);
    }
    code_.blocks = std::move(blocks);
  }

  std::set<SlotId> findLoopLists() const {
    std::set<SlotId> lists;
    for (const Block& block : code_.blocks) {
      if (block.target() != kNone && block.instructions.back().changed != kNone)
        lists.insert(block.instructions.back().changed);
    }
    return lists;
  }

  Code& code_;
  const OwnershipOptions& options_;
  const std::set<SlotId> loopLists_ = findLoopLists();
  // By block.
  std::vector<std::vector<SlotId>> live_;
  std::vector<std::vector<SlotId>> ownedAtEnd_;
};

}  // namespace

void placeCounts(Code& code, const OwnershipOptions& options) {
  // Scrubbing replaces a local's cell, so nothing may be borrowed from one.
  chooseHoldings(code, options.mayBorrow && !options.needsScrubbing);
  CountPlacer(code, options).run();
}

}  // namespace pbml::vm::ir
