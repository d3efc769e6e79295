#pragma once

#include <chrono>
#include <optional>

#include "host/frontends/web/host_console.hpp"
#include "host/storage/stored_game.hpp"

namespace pbml::web {

struct Pace {
  bool automatic = false;
  /// For each turn, or for each wait for a holder of priority.
  std::optional<std::chrono::seconds> allowedTime = {};
};

/// Runs each turn when all its orders are in or its time is up.
class Timekeeper {
 public:
  Timekeeper(storage::StoredGame& game, Pace pace, const HostConsole& console)
      : game_(game), pace_(pace), console_(console) {}

  /// Runs a turn if one is due, and says whether it did.
  bool look();
  /// New orders may mend a turn that failed.
  void noteOrders() { failedAt_.reset(); }

  bool isAutomatic() const { return pace_.automatic; }
  /// Whether the latest attempt to run a turn failed.
  bool isStalled() const { return failedAt_.has_value(); }
  /// Since 1970. The time from which it is counted is kept with the game, so that a restart does not move it.
  std::optional<std::chrono::seconds> deadline(const storage::Entry& head);

 private:
  bool isDue(const storage::Status& status);
  bool opensWithPriority(const storage::Entry& head);

  storage::StoredGame& game_;
  Pace pace_;
  const HostConsole& console_;
  std::optional<std::chrono::steady_clock::time_point> failedAt_;
  int64_t latestEntry_ = 0;
  int turnsWithoutOrders_ = 0;
};

}  // namespace pbml::web
