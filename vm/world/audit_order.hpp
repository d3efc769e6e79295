#pragma once

#include <algorithm>
#include <span>

#include "vm/world/game_state.hpp"
#include "vm/world/random.hpp"

namespace pbml::vm {

/// Takes things out of canonical order as `GameOptions::actorOrder` asks, so that `pbml audit` can see whether their
/// order matters.
template <typename Item>
void permuteForAudit(const GameState& state, std::span<Item> items) {
  const uint64_t order = state.options.actorOrder;
  if (order == 0) return;
  std::reverse(items.begin(), items.end());
  if (order == 1) return;
  RandomStream lots(state.options.seed, state.program, state.progress, {0, "audit", order});
  for (size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[lots.below(left)]);
}

}  // namespace pbml::vm
