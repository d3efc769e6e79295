#include "host/storage/clock.hpp"

#include <algorithm>

namespace pbml::storage {
namespace {

int64_t columnOfMoment(const std::optional<Moment>& moment) { return moment ? moment->time_since_epoch().count() : 0; }

std::optional<Moment> momentOfColumn(int64_t seconds) {
  return seconds == 0 ? std::nullopt : std::optional(Moment(std::chrono::seconds(seconds)));
}

/// Between turns this is 0, so that a late player or a correction does not start the clock again.
int64_t waitAfter(const Entry& head) { return head.waiting() ? head.id : 0; }

std::chrono::seconds timeLostToPause(const Clock& clock, Moment now) {
  if (!clock.pausedSince || !clock.opened) return {};
  return std::max(now - std::max(*clock.pausedSince, *clock.opened), std::chrono::seconds(0));
}

}  // namespace

Moment currentMoment() { return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()); }

std::optional<Moment> Clock::deadline(Moment now) const {
  if (!scheduled) return std::nullopt;
  return *scheduled + extension + timeLostToPause(*this, now);
}

void Clock::extend(std::chrono::seconds time, Moment now) {
  extension += time + (now - std::min(deadline(now).value_or(now), now));
}

void Clock::resume(Moment now) {
  extension += timeLostToPause(*this, now);
  pausedSince.reset();
  held = false;
}

Clock readClock(const Database& database, const Entry& head) {
  Statement row =
      database.connection().query("SELECT turn, wait, opened, scheduled, extension, held, paused FROM clock");
  if (!row.next()) database.connection().throwDamaged("it has no clock");
  const std::optional<Moment> pausedSince = momentOfColumn(row.integer(6));
  if (head.over || row.integer(0) != head.turnToOrder() || row.integer(1) != waitAfter(head)) {
    return {.pausedSince = pausedSince};
  }
  return {momentOfColumn(row.integer(2)), momentOfColumn(row.integer(3)), std::chrono::seconds(row.integer(4)),
          row.boolean(5), pausedSince};
}

void writeClock(Database& database, const Entry& head, const Clock& clock) {
  database.connection().execute(
      "UPDATE clock SET turn = ?, wait = ?, opened = ?, scheduled = ?, extension = ?, held = ?, paused = ?",
      head.turnToOrder(), waitAfter(head), columnOfMoment(clock.opened), columnOfMoment(clock.scheduled),
      clock.extension.count(), clock.held, columnOfMoment(clock.pausedSince));
}

void holdClock(Database& database, const Entry& head) {
  writeClock(database, head, {.held = true, .pausedSince = readClock(database, head).pausedSince});
}

}  // namespace pbml::storage
