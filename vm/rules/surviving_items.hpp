#pragma once

#include <span>

#include <set>
#include "vm/interp/machine.hpp"

// The `for` list of an effect that survives is fixed when its source is destroyed. The lists are kept by source id in a
// hidden attribute of the world (`Effect::survivingItems`), so they are saved, upgraded and cleared of dead objects
// like any other value.

namespace pbml::vm {

/// Fixes the lists of the doomed. Call after a commit's writes and before any of its deaths,
/// so that the order of the deaths does not matter.
void fixSurvivingItems(GameState& state, Machine& machine, const std::set<Ref>& doomed);
/// Lets go of the lists of the homeless effects that have ended.
void dropEndedItems(GameState& state);

}  // namespace pbml::vm
