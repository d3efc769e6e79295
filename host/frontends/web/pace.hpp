#pragma once

#include <bitset>
#include <chrono>
#include <optional>
#include <vector>

#include "host/storage/clock.hpp"

namespace pbml::web {

/// A time of day in the machine's zone, on some days of the week.
struct WeeklyTime {
  /// Sunday is the first.
  std::bitset<7> days;
  int hour = 0;
  int minute = 0;

  storage::Moment firstAfter(storage::Moment moment) const;
};

/// When a server runs turns.
struct Pace {
  /// Whether a turn runs as soon as all its orders are in.
  bool runsWhenReady = false;
  /// The least time for a turn. With `fixedTimes`, the deadline is the first of those after it.
  std::optional<std::chrono::seconds> allowedTime = {};
  std::vector<WeeklyTime> fixedTimes = {};
  /// The time for each wait within a turn, if that is not the same as for a turn.
  std::optional<std::chrono::seconds> timeForWait = {};
  /// What players get when a deadline has passed while no server was running.
  std::chrono::seconds grace = std::chrono::hours(1);

  bool isAutomatic() const { return runsWhenReady || allowedTime || timeForWait || !fixedTimes.empty(); }
  std::optional<storage::Moment> deadlineFor(storage::Moment opened, bool isWait) const;
};

}  // namespace pbml::web
