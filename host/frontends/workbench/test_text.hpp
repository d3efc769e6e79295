#pragma once

#include <string>

#include "host/storage/stored_game.hpp"

namespace pbml::workbench {

/// A `test` block that gives the orders of all finished turns, and asserts how the players and the world then stand.
std::string playAsTest(storage::StoredGame& game, const std::string& title, const vm::OptionValues& options);

}  // namespace pbml::workbench
