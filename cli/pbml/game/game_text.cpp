#include "cli/pbml/game/game_text.hpp"

#include <fmt/core.h>

#include <fmt/format.h>
#include "cli/pbml/game/times.hpp"
#include "core/text/terminal_text.hpp"
#include "host/engine/report/wording.hpp"

namespace pbml::cli {

std::string turnTitle(const storage::Entry& entry) {
  if (entry.turnName.empty()) return fmt::format("Turn {}", entry.turn);
  return fmt::format("Turn {} ({})", entry.turn, escapeForTerminal(entry.turnName));
}

std::string standingOf(storage::StoredGame& game, const storage::Entry& entry) {
  if (!entry.over && !entry.waiting()) return "";
  std::vector<std::string> names;
  for (const storage::SeatRow& seat : game.database().seats(entry.id)) {
    if (entry.over ? seat.winner : seat.mustOrder) names.push_back(seat.name);
  }
  const std::string who = names.empty() ? "nobody" : host::listInWords(names, "and");
  if (entry.over) return fmt::format("The game is over: {} won.\n", who);
  if (entry.asking) return fmt::format("The turn waits in {} for an answer from {}.\n", entry.waitingStep, who);
  return fmt::format("The turn waits for {}, who holds priority in {}.\n", who, entry.waitingStep);
}

std::string deadlineText(const storage::Clock& clock) {
  const storage::Moment now = storage::currentMoment();
  const std::optional<storage::Moment> deadline = clock.deadline(now);
  if (!deadline) return "";
  if (*deadline <= now) return fmt::format("The deadline was {}.\n", momentText(*deadline));
  if (clock.paused())
    return fmt::format("When it goes on, {} will be left until the deadline.\n", durationText(*deadline - now));
  return fmt::format("The deadline is {}, in {}.\n", momentText(*deadline), durationText(*deadline - now));
}

std::string verdictOn(const host::OrderRecord& line) {
  if (line.status == host::OrderStatus::Accepted) return "ok";
  return (line.status == host::OrderStatus::Refused ? "refused: " : "warning: ") + escapeForTerminal(line.reason);
}

std::string countOf(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace pbml::cli
