#include "cli/pbml/game/answer_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/pbml/game/game_text.hpp"
#include "core/text/terminal_text.hpp"

namespace pbml::cli {

size_t countRefused(const storage::Answer& answer) {
  return static_cast<size_t>(std::ranges::count(answer.lines, host::OrderStatus::Refused, &host::OrderRecord::status));
}

std::string verdictsOf(const storage::Answer& answer) {
  std::string text;
  for (const std::vector<host::CheckedOrder>* lines : {&answer.lines, &answer.ignored}) {
    for (const host::OrderRecord& line : *lines) {
      text += fmt::format("line {}: {}  -- {}\n", line.line, escapeForTerminal(line.text), verdictOn(line));
    }
  }
  return text;
}

std::string summaryOf(const storage::Answer& answer, bool checkOnly) {
  const size_t refused = countRefused(answer);
  if (!checkOnly && !answer.stored) {
    return fmt::format(
        "Nothing was changed for {} in turn {}, since {}. To give no orders, or take earlier ones back, send the line "
        "`no orders`.\n",
        answer.player, answer.turn, refused == 0 ? "there is no line of orders" : "every line is refused");
  }
  std::string_view ending = checkOnly ? " Nothing was stored." : "";
  if (!checkOnly && !answer.counts) ending = " The game still waits for good ones.";
  return fmt::format("{} {} from {} for turn {}{}{}.{}\n", checkOnly ? "Checked" : "Kept",
                     countOf(answer.lines.size() - refused, "good order"), answer.player, answer.turn,
                     answer.replacedEarlier ? ", in place of the earlier ones" : "",
                     refused == 0 ? "" : fmt::format("; {} refused", refused), ending);
}

}  // namespace pbml::cli
