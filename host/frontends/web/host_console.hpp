#pragma once

#include <exception>
#include <functional>

namespace pbml::web {

/// What the server needs of the program that runs it. Both are called on the game's thread.
struct HostConsole {
  /// Runs that turn as far as its orders go, writes its reports, and tells the host.
  std::function<void(int64_t turn)> runTurn;
  /// Tells the host of a failure whose details are not for players.
  std::function<void(const std::exception& failure)> complain;
};

}  // namespace pbml::web
