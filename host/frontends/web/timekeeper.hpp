#pragma once

#include <chrono>
#include <optional>

#include <atomic>
#include "host/frontends/web/host_console.hpp"
#include "host/frontends/web/pace.hpp"
#include "host/storage/stored_game.hpp"

namespace pbml::web {

/// Runs each turn when all its orders are in or its time is up. Only `look` touches the game; the rest is for any
/// thread.
class Timekeeper {
 public:
  Timekeeper(storage::StoredGame& game, Pace pace, const HostConsole& console)
      : game_(game), pace_(std::move(pace)), console_(console) {}

  /// Sets the deadline of the orders that are now wanted.
  void setClock();

  /// Runs a turn if one is due, and says whether it did.
  bool look();

  /// New orders may mend a turn that failed.
  void noteOrders() { isStalled_ = false; }

  bool isAutomatic() const { return pace_.isAutomatic(); }

  /// Whether the latest attempt to run a turn failed.
  bool isStalled() const { return isStalled_; }

 private:
  void adjust(storage::Clock& clock, bool isWait, bool wasAway) const;
  bool isDue(const storage::Status& status);
  bool opensWithPriority(const storage::Entry& head);
  void runTurn(const storage::Status& status);

  storage::StoredGame& game_;
  const Pace pace_;
  const HostConsole& console_;
  std::atomic<bool> isStalled_ = false;
  storage::Moment failedAt_;
  /// When this server was last known to be taking orders.
  storage::Moment latestLook_;
  storage::Entry latestHead_;
  int turnsWithoutOrders_ = 0;
};

}  // namespace pbml::web
