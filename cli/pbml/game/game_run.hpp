#pragma once

#include "cli/pbml/game/game_command.hpp"

namespace pbml::cli {

/// `pbml run GAME`: runs up to that many turns, and saves each.
ExitStatus runGame(const std::filesystem::path& folder, int64_t turns, const PlayOptions& play);

/// Runs a turn as far as its orders go, and writes its reports.
storage::TurnSummary runAndPublish(storage::StoredGame& game);

}  // namespace pbml::cli
