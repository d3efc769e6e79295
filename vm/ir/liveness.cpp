#include "vm/ir/liveness.hpp"

#include <algorithm>

namespace pbml::vm::ir {

namespace {

/// By slot: the blocks that need it before they define it, and those that define it.
struct Mentions {
  std::vector<std::vector<BlockId>> needing;
  std::vector<std::vector<BlockId>> defining;
};

Mentions findMentions(const Code& code, const std::function<bool(SlotId)>& matters) {
  std::vector<std::vector<BlockId>> needing(code.slots.size());
  std::vector<std::vector<BlockId>> defining(code.slots.size());
  for (BlockId block = 0; block < code.blocks.size(); ++block) {
    const auto isNoted = [&](const std::vector<BlockId>& blocks) { return !blocks.empty() && blocks.back() == block; };
    for (const Instruction& instruction : code.blocks[block].instructions) {
      forEachNeed(code, instruction, [&](SlotId slot) {
        if (matters(slot) && !isNoted(defining[slot]) && !isNoted(needing[slot])) needing[slot].push_back(block);
      });
      forEachDefinition(instruction, [&](SlotId slot) {
        if (matters(slot) && !isNoted(defining[slot])) defining[slot].push_back(block);
      });
    }
  }

  return {std::move(needing), std::move(defining)};
}

}  // namespace

std::vector<std::vector<SlotId>> findLiveSlots(const Code& code, const std::function<bool(SlotId)>& matters) {
  auto [needing, defining] = findMentions(code, matters);
  const std::vector<std::vector<BlockId>> predecessors = code.predecessors();
  std::vector<std::vector<SlotId>> live(code.blocks.size());
  for (SlotId slot = 0; slot < code.slots.size(); ++slot) {
    for (std::vector<BlockId>& waiting = needing[slot]; !waiting.empty();) {
      const BlockId block = waiting.back();
      waiting.pop_back();
      if (!live[block].empty() && live[block].back() == slot) continue;
      live[block].push_back(slot);
      for (const BlockId earlier : predecessors[block]) {
        if (!std::ranges::binary_search(defining[slot], earlier)) waiting.push_back(earlier);
      }
    }
  }
  return live;
}

}  // namespace pbml::vm::ir
