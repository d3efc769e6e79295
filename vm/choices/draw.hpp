#pragma once

#include "vm/choices/draft.hpp"
#include "vm/world/random.hpp"

namespace pbml::vm {

/// Completes a draft by lot. Parameters take their defaults, and the others are each drawn uniformly in turn; a list
/// draws its length and then its items. Gives false at a dead end.
bool drawArguments(Draft& draft, RandomStream& lots);

}  // namespace pbml::vm
