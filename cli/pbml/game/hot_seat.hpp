#pragma once

#include "host/storage/stored_game.hpp"

namespace pbml::cli {

/// Asks each awaited player for orders on standard input, and runs the turn when all are in, until the game or the
/// input ends. Each order is saved as it is typed.
void playHotSeat(storage::StoredGame& game);

}  // namespace pbml::cli
