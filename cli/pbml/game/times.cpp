#include "cli/pbml/game/times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "cli/common/exit_status.hpp"
#include "host/engine/rules/words.hpp"

namespace pbml::cli {

namespace {

constexpr std::string_view kTimeUnits = "dhms";
constexpr std::array<int64_t, 4> kSecondsInUnit = {86'400, 3'600, 60, 1};

}  // namespace

std::chrono::seconds parseDuration(std::string_view option, std::string_view text) {
  constexpr int64_t kLargestCount = 1'000'000;
  const auto refusal = [&] {
    return UsageError(fmt::format("{} takes a time such as 90s, 30m, 24h or 7d, not `{}`", option, text));
  };
  const std::string key = keyOf(text);
  int64_t seconds = 0;
  size_t firstUnit = 0;
  for (std::string_view rest = key; !rest.empty();) {
    const size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
    const int64_t count = host::parseCount(rest.substr(0, digits)).value_or(-1);
    // In `1h30` the last number is no count of seconds, so only a lone number may lack its unit.
    const char bareUnit = rest.size() == key.size() ? 's' : '?';
    const size_t unit = kTimeUnits.find(digits < rest.size() ? rest[digits] : bareUnit, firstUnit);
    if (count < 0 || count > kLargestCount || unit == std::string_view::npos) throw refusal();
    seconds += count * kSecondsInUnit.at(unit);
    firstUnit = unit + 1;
    rest = trimSpaces(rest.substr(std::min(digits + 1, rest.size())));
  }
  if (seconds == 0) throw refusal();
  return std::chrono::seconds(seconds);
}

web::WeeklyTime parseWeeklyTime(std::string_view option, std::string_view text) {
  constexpr std::array<std::string_view, 7> kDays = {"sunday",   "monday", "tuesday", "wednesday",
                                                     "thursday", "friday", "saturday"};
  constexpr size_t kShortestDay = 3;
  const auto refusal = [&] {
    return UsageError(fmt::format("{} takes a time such as 18:00 or \"Mon,Thu 18:00\", not `{}`", option, text));
  };
  const std::string key = keyOf(text);
  web::WeeklyTime time;
  host::Words words(key);
  std::string_view word = words.nextBare();
  for (; !words.done(); word = words.nextBare()) {
    const auto* const day = std::ranges::find_if(kDays, [&](std::string_view name) { return name.starts_with(word); });
    if (day == kDays.end() || word.size() < kShortestDay) throw refusal();
    time.days.set(static_cast<size_t>(day - kDays.begin()));
  }
  if (time.days.none()) time.days.set();
  const size_t colon = word.find(':');
  if (colon == std::string_view::npos || word.size() != colon + 3) throw refusal();
  const int64_t hour = host::parseCount(word.substr(0, colon)).value_or(-1);
  const int64_t minute = host::parseCount(word.substr(colon + 1)).value_or(-1);
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59) throw refusal();
  time.hour = static_cast<int>(hour);
  time.minute = static_cast<int>(minute);
  return time;
}

std::string durationText(std::chrono::seconds time) {
  size_t unit = 0;
  while (unit + 1 < kTimeUnits.size() && time.count() < kSecondsInUnit.at(unit)) ++unit;
  std::string text = fmt::format("{}{}", time.count() / kSecondsInUnit.at(unit), kTimeUnits[unit]);
  const int64_t rest =
      unit + 1 < kTimeUnits.size() ? time.count() % kSecondsInUnit.at(unit) / kSecondsInUnit.at(unit + 1) : 0;
  return rest == 0 ? text : fmt::format("{} {}{}", text, rest, kTimeUnits[unit + 1]);
}

std::string momentText(storage::Moment moment) {
  const std::time_t seconds = moment.time_since_epoch().count();
  std::tm local{};
  ::localtime_r(&seconds, &local);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%a %Y-%m-%d %H:%M:%S %Z", &local)};
}

}  // namespace pbml::cli
