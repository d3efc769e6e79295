#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "host/frontends/web/pace.hpp"

namespace pbml::cli {

// The readers throw `UsageError`, which names `option`.

/// Reads `90s`, `30m`, `24h`, `7d`, or several such as `1h30m`. A bare number is seconds.
std::chrono::seconds parseDuration(std::string_view option, std::string_view text);

/// Reads `18:00` or `Mon,Thu 18:00`.
web::WeeklyTime parseWeeklyTime(std::string_view option, std::string_view text);

/// `2d 3h`, `45s`.
std::string durationText(std::chrono::seconds time);

/// `Mon 2027-05-03 18:00:00 UTC`, in the machine's time zone.
std::string momentText(storage::Moment moment);

}  // namespace pbml::cli
