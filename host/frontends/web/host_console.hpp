#pragma once

#include <array>
#include <exception>
#include <functional>
#include <memory>
#include "host/storage/stored_game.hpp"
#include "modules/web/interface.hpp"

namespace pbml::web {

inline constexpr std::array<std::string_view, 2> kAnnexPaths = {"/bench", "/api/bench/"};

/// What the server needs of the program that runs it.
struct HostConsole {
  /// Opens the game for a thread that answers requests.
  std::function<std::unique_ptr<storage::StoredGame>()> openGame;
  /// Runs that turn as far as its orders go, writes its reports, and tells the host.
  std::function<void(int64_t turn)> runTurn;
  /// Tells the host of a failure whose details are not for players. Any thread may call it.
  std::function<void(const std::exception& failure)> complain;
  /// If not null, it gets the requests whose paths begin with `kAnnexPaths`, and its page may frame the players'.
  Site* annex = nullptr;
};

}  // namespace pbml::web
