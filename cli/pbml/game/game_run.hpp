#pragma once

#include "cli/pbml/game/game_command.hpp"

namespace pbml::cli {

/// `pbml run GAME`: runs up to that many turns, and saves each.
ExitStatus runGame(const std::filesystem::path& folder, int64_t turns, const PlayOptions& play, bool quiet);

/// `pbml run GAME --dry-run`: does the same in memory, reports included, and changes nothing.
ExitStatus rehearseGame(const std::filesystem::path& folder, int64_t turns, const PlayOptions& play, bool quiet);

/// Runs a turn as far as its orders go, and writes its reports. With `onlyTurn`, refuses to run any other.
storage::TurnSummary runAndPublish(storage::StoredGame& game, std::optional<int64_t> onlyTurn = {});

/// The same for a program that stays: holds the run's lock meanwhile, and tells the host what happened.
void runOneTurn(storage::StoredGame& game, int64_t turn);

}  // namespace pbml::cli
