#pragma once

#include <algorithm>
#include <vector>

#include "vm/commit/lane_merge.hpp"

namespace pbml::vm {

/// Carries out the library's `Game` writes.
void applyRequests(GameState& state, Journals journals);

/// Each player and object of a `Game::show`, which must wait until the states have caught up.
std::vector<std::pair<Ref, Ref>> objectsShown(Journals journals);

/// Adds to an ascending list, unless it is there.
template <typename T>
void insertSorted(std::vector<T>& items, T item) {
  const auto place = std::lower_bound(items.begin(), items.end(), item);
  if (place == items.end() || *place != item) items.insert(place, item);
}

}  // namespace pbml::vm
