#include "host/frontends/web/timekeeper.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/engine/orders/words.hpp"

namespace pbml::web {
namespace {

/// A game that asks nobody for orders would otherwise run until the disk is full.
constexpr int kMostTurnsWithoutOrders = 100;
constexpr auto kPauseAfterFailure = std::chrono::minutes(1);
constexpr std::string_view kClockSetting = "orders open";

std::chrono::seconds secondsSince1970() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now().time_since_epoch());
}

}  // namespace

std::optional<std::chrono::seconds> Timekeeper::deadline(const storage::Entry& head) {
  if (!pace_.allowedTime || head.over) return std::nullopt;
  // A late player or a correction does not start the clock again; an `undo` does.
  const std::string wait = fmt::format("{} {} ", head.turnToOrder(), head.waiting() ? head.id : 0);
  const std::string kept = game_.database().setting(kClockSetting).value_or("");
  std::optional<int64_t> opened = kept.starts_with(wait) ? host::parseCount(kept.substr(wait.size())) : std::nullopt;
  if (!opened) {
    opened = secondsSince1970().count() + 1;
    const storage::Transaction change(game_.database().connection(), storage::Transaction::Mode::Write);
    game_.database().setSetting(kClockSetting, wait + std::to_string(*opened));
    change.commit();
  }
  return std::chrono::seconds(*opened) + *pace_.allowedTime;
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
  // Such a turn needs no orders to begin, and then shows who holds priority.
  return status.awaited().empty() || (!status.head.waiting() && opensWithPriority(status.head));
}

bool Timekeeper::look() {
  if (!pace_.automatic) return false;
  const storage::Status status = game_.status();
  const storage::Entry& head = status.head;
  const auto now = std::chrono::steady_clock::now();
  if (std::exchange(latestEntry_, head.id) != head.id) failedAt_.reset();
  if (head.over || (failedAt_ && now < *failedAt_ + kPauseAfterFailure)) return false;
  const std::optional<std::chrono::seconds> limit = deadline(head);
  const bool isLate = limit && secondsSince1970() >= *limit;
  if (!isDue(status) && !isLate) return false;

  failedAt_ = now;
  if (head.waiting()) {
    for (const std::string& holder : status.awaited()) game_.submit({"pass\n", holder, false, "deadline", head.turn});
  }
  console_.runTurn(head.turnToOrder());
  failedAt_.reset();
  ++turnsWithoutOrders_;
  return true;
}

}  // namespace pbml::web
