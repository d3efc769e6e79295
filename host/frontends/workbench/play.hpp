#pragma once

#include <string>
#include <vector>

#include "host/storage/stored_game.hpp"

namespace pbml::workbench {

/// A run with its orders, or a change of a seat.
struct Act {
  storage::Entry entry;
  std::vector<storage::StoredOrders> orders;
};

/// All that has been done to a game since its set-up, apart from any rules.
using Play = std::vector<Act>;

Play playOf(const storage::Database& database);

/// Does the same to a game that is at its set-up, until that is over or waits for orders that the play lacks.
void reenact(const Play& play, storage::StoredGame& game);

}  // namespace pbml::workbench
