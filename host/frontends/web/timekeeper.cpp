#include "host/frontends/web/timekeeper.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/engine/rules/words.hpp"

namespace pbml::web {
namespace {

/// A game that asks nobody for orders would otherwise run until the disk is full.
constexpr int kMostTurnsWithoutOrders = 100;
constexpr auto kPauseAfterFailure = std::chrono::minutes(1);
/// A longer gap between two looks means that the server was down, or its machine asleep.
constexpr auto kLongestGap = std::chrono::minutes(1);

}  // namespace

void Timekeeper::adjust(storage::Clock& clock, bool isWait, bool wasAway) const {
  const storage::Moment now = storage::currentMoment();
  // The present second has partly gone, and players are to have all of their time.
  if (!clock.opened) clock.opened = now + std::chrono::seconds(1);
  clock.scheduled = pace_.deadlineFor(*clock.opened, isWait);
  if (!wasAway || clock.paused() || !clock.scheduled || clock.deadline(now) > now) return;
  clock.extend(std::min(pace_.grace, *clock.scheduled - *clock.opened), now);
}

void Timekeeper::setClock() {
  const bool wasAway = storage::currentMoment() - latestLook_ > kLongestGap;
  game_.database().reopenIfReplaced();
  const storage::Entry head = game_.entry();
  const storage::Clock stored = storage::readClock(game_.database(), head);
  storage::Clock wanted = stored;
  adjust(wanted, head.waiting(), wasAway);
  // Most looks change nothing, and so need no lock.
  if (!head.over && wanted != stored && (wanted.scheduled || stored.scheduled)) {
    game_.changeClock([&](storage::Clock& clock) { adjust(clock, game_.entry().waiting(), wasAway); });
  }
  latestLook_ = storage::currentMoment();
}

bool Timekeeper::opensWithPriority(const storage::Entry& head) {
  const std::shared_ptr<const host::Rules> rules = game_.history().rules(head.rules);
  const Program& program = rules->program();
  const auto first = std::ranges::find_if(program.steps, &Step::priority);
  if (first == program.steps.end()) return false;
  for (const Class& type : program.classes) {
    for (const Command& command : type.commands) {
      if (command.step != kNone && command.step <= first - program.steps.begin()) return false;
    }
  }
  return true;
}

bool Timekeeper::isDue(const storage::Status& status) {
  const auto isPerson = [](const storage::PlayerStatus& player) { return player.seat.playing && !player.seat.bot; };
  if (std::ranges::any_of(status.players, &storage::PlayerStatus::hasOrders)) turnsWithoutOrders_ = 0;
  if (turnsWithoutOrders_ >= kMostTurnsWithoutOrders || std::ranges::none_of(status.players, isPerson)) return false;
  if (status.clock.held) return false;
  // Such a turn needs no orders to begin, and then shows who holds priority.
  if (!status.head.waiting() && opensWithPriority(status.head)) return true;
  return status.awaited().empty() && (pace_.runsWhenReady || status.head.waiting());
}

bool Timekeeper::look() {
  setClock();
  if (!isAutomatic()) return false;
  const storage::Status status = game_.status();
  const storage::Moment now = storage::currentMoment();
  if (!std::exchange(latestHead_, status.head).isSame(status.head)) isStalled_ = false;
  if (status.head.over || status.clock.paused() || (isStalled_ && now < failedAt_ + kPauseAfterFailure)) return false;
  const std::optional<storage::Moment> deadline = status.clock.deadline(now);
  if (!isDue(status) && !(deadline && now >= *deadline)) return false;
  try {
    runTurn(status);
  } catch (...) {
    failedAt_ = storage::currentMoment();
    isStalled_ = true;
    throw;
  }
  isStalled_ = false;
  ++turnsWithoutOrders_;
  return true;
}

void Timekeeper::runTurn(const storage::Status& status) {
  game_.passForLate(status);
  console_.runTurn(status.head.turnToOrder());
}

}  // namespace pbml::web
