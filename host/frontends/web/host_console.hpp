#pragma once

#include <exception>
#include <functional>
#include <memory>
#include "host/storage/stored_game.hpp"

namespace pbml::web {

/// What the server needs of the program that runs it.
struct HostConsole {
  /// Opens the game for a thread that answers requests.
  std::function<std::unique_ptr<storage::StoredGame>()> openGame;
  /// Runs that turn as far as its orders go, writes its reports, and tells the host.
  std::function<void(int64_t turn)> runTurn;
  /// Tells the host of a failure whose details are not for players. Any thread may call it.
  std::function<void(const std::exception& failure)> complain;
};

}  // namespace pbml::web
