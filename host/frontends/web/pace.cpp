#include "host/frontends/web/pace.hpp"

#include <algorithm>
#include <ctime>

#include "core/debug/assert.hpp"

namespace pbml::web {

storage::Moment WeeklyTime::firstAfter(storage::Moment moment) const {
  PBML_ASSERT(days.any(), "A weekly time comes on some day.");
  const std::time_t start = moment.time_since_epoch().count();
  std::tm today{};
  ::localtime_r(&start, &today);
  // Days are counted by the calendar, since not all of them have 24 hours.
  for (int ahead = 0;; ++ahead) {
    std::tm day{};
    day.tm_year = today.tm_year;
    day.tm_mon = today.tm_mon;
    day.tm_mday = today.tm_mday + ahead;
    day.tm_hour = hour;
    day.tm_min = minute;
    day.tm_isdst = -1;
    const std::time_t candidate = std::mktime(&day);
    if (candidate > start && days.test(static_cast<size_t>(day.tm_wday)))
      return storage::Moment(std::chrono::seconds(candidate));
  }
}

std::optional<storage::Moment> Pace::deadlineFor(storage::Moment opened, bool isWait) const {
  if (isWait && timeForWait) return opened + *timeForWait;
  const storage::Moment earliest = opened + allowedTime.value_or(std::chrono::seconds(0));
  if (fixedTimes.empty()) return allowedTime ? std::optional(earliest) : std::nullopt;
  storage::Moment deadline = storage::Moment::max();
  for (const WeeklyTime& time : fixedTimes) deadline = std::min(deadline, time.firstAfter(earliest));
  return deadline;
}

}  // namespace pbml::web
