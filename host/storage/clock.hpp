#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "host/storage/database.hpp"

namespace pbml::storage {

using Moment = std::chrono::sys_seconds;

Moment currentMoment();

/// The time that players have for their orders, for one turn or one wait within a turn. It is kept in the game, so that
/// every command sees it and a restart does not move it. A server sets the deadline; the host may put it off.
struct Clock {
  /// When a server first saw that these orders were wanted.
  std::optional<Moment> opened = {};
  /// The deadline by that server's schedule.
  std::optional<Moment> scheduled = {};
  /// What `extend`, pauses and grace periods have added to it.
  std::chrono::seconds extension{0};
  /// After an `undo` or a `restore`, the orders that are already in do not start the turn.
  bool held = false;
  /// A pause lasts from one turn to the next.
  std::optional<Moment> pausedSince = {};

  bool paused() const { return pausedSince.has_value(); }
  /// During a pause, this is what it would be if the game were resumed now.
  std::optional<Moment> deadline(Moment now) const;
  /// Adds to the deadline, or to the present if the deadline has passed.
  void extend(std::chrono::seconds time, Moment now);
  /// Gives players back the time that the pause took, and ends any hold.
  void resume(Moment now);

  bool operator==(const Clock&) const = default;
};

/// The clock for the orders that are wanted after `head`. It starts afresh with each turn and each wait.
Clock readClock(const Database& database, const Entry& head);
void writeClock(Database& database, const Entry& head, const Clock& clock);
/// Starts the clock afresh, and keeps the turn from running at once.
void holdClock(Database& database, const Entry& head);

}  // namespace pbml::storage
