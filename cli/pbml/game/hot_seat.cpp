#include "cli/pbml/game/hot_seat.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <deque>
#include <set>

#include <fmt/format.h>
#include "cli/common/console.hpp"
#include "cli/pbml/game/game_run.hpp"
#include "cli/pbml/game/game_text.hpp"
#include "core/text/decode.hpp"
#include "core/text/terminal_text.hpp"
#include "host/engine/report/render.hpp"
#include "host/engine/rules/words.hpp"

namespace pbml::cli {
namespace {

constexpr std::string_view kPlayHelp =
    "Type one order on each line. An empty line or `end` finishes your orders.\n"
    "  /report  show your report again, with your commands\n"
    "  /back    take back your last order\n"
    "  /quit    leave; the game and the orders typed so far are saved\n";

/// Nothing at the end of the input.
std::optional<std::string> promptForLine(std::string_view prompt) {
  writeMessage(prompt);
  std::string bytes;
  int next = std::getchar();
  const bool ended = next == EOF;
  for (; next != EOF && next != '\n'; next = std::getchar()) {
    if (bytes.size() == host::kMaxOrderBytes) throw storage::Refusal(host::oversizeSheet().fault);
    bytes += static_cast<char>(next);
  }
  std::string line = cleanLine(decodeText(bytes, Fallback::Windows1252).text);
  if (ended || !isTerminal(Stream::Input)) writeMessage(escapeForTerminal(line) + "\n");
  return ended ? std::nullopt : std::optional(std::move(line));
}

class HotSeat {
 public:
  explicit HotSeat(storage::StoredGame& game) : game_(game) {}

  void play() {
    writeMessage(kPlayHelp);
    while (!quit_ && !game_.entry().over) {
      const storage::Status status = game_.status();
      const bool nobodyActs = std::ranges::none_of(status.players, [](const storage::PlayerStatus& player) {
        return player.seat.mustOrder && !player.seat.bot;
      });
      if (nobodyActs) pause(fmt::format("Press Enter to run turn {}. ", status.head.turnToOrder()));
      if (!status.head.waiting() && takesOnlyPriorityOrders() && !nobodyActs && std::exchange(asked_, false)) {
        runTurn();
        continue;
      }
      for (const std::string& player : status.awaited()) {
        if (!quit_) takeOrders(player, status);
      }
      if (!quit_) runTurn();
    }
    for (const std::string& line : typedAhead_)
      writeWarnings({host::echo(line) + " was not used: no orders were asked for"});
    if (game_.entry().over) showEnd();
  }

 private:
  bool takesOnlyPriorityOrders() {
    const host::Vocabulary& vocabulary = game_.history().rules(game_.entry().rules)->vocabulary();
    return vocabulary.hasPriority() && !vocabulary.hasStepCommands();
  }

  void runTurn() {
    const storage::RunLock lock(game_.folder());
    const storage::TurnSummary summary = runAndPublish(game_);
    writeWarnings(summary.notices);
    if (!summary.entry.waiting()) writeMessage(turnTitle(summary.entry) + " is saved.\n");
  }

  void pause(std::string_view prompt) {
    const std::optional<std::string> line = promptForLine(prompt);
    quit_ = !line || hasKey(*line, "/quit") || hasKey(*line, "quit");
    if (!quit_ && !line->empty()) typedAhead_.push_back(*line);
  }

  std::optional<std::string> nextOrder(const std::string& player) {
    if (typedAhead_.empty()) return promptForLine(player + "> ");
    std::string line = std::move(typedAhead_.front());
    typedAhead_.pop_front();
    writeMessage(fmt::format("{}> {}\n", player, escapeForTerminal(line)));
    return line;
  }

  /// Whether the player's priority order has just been refused, which leaves all as it was.
  bool showRefusal(const std::string& player) {
    if (std::exchange(actedWithPriority_, "") != player) return false;
    const std::vector<host::OrderRecord> orders = game_.report(player).orders;
    if (orders.empty() || orders.back().status != host::OrderStatus::Refused) return false;
    writeMessage("  " + verdictOn(orders.back()) + "\n");
    return true;
  }

  /// Keeps one player's report from the next one's eyes.
  void handOver(const std::string& player, const storage::Status& status) {
    const auto people =
        std::ranges::count_if(status.players, [](const storage::PlayerStatus& other) { return !other.seat.bot; });
    const std::string previous = std::exchange(seated_, player);
    if (people < 2 || previous == player || !isTerminal(Stream::Input) || !isTerminal(Stream::Output)) return;
    if (!previous.empty()) clearScreen();
    pause(fmt::format("Hand the terminal to {}, and press Enter. ", player));
  }

  void takeOrders(const std::string& player, const storage::Status& status) {
    handOver(player, status);
    asked_ = true;
    if (!quit_ && !showRefusal(player)) showReport(player, knowCommands_.insert(player).second);
    typed_.clear();
    while (!quit_) {
      const std::optional<std::string> line = nextOrder(player);
      if (!line) {
        quit_ = true;
      } else if (line->empty() || hasKey(*line, "end")) {
        if (status.head.asking) {
          writeMessage(fmt::format("  answer the question, or type `{}` to leave it to chance\n", host::kNoAnswer));
          continue;
        }
        if (status.head.waiting()) typed_.emplace_back("pass");
        submitTyped(player, false);
        return;
      } else if (takeLine(player, *line) && status.head.waiting()) {
        actedWithPriority_ = player;
        return;
      }
    }
  }

  /// Whether it is an order, and is kept.
  bool takeLine(const std::string& player, const std::string& line) {
    if (line.starts_with('/') && obey(player, line.substr(1))) return false;
    typed_.push_back(line);
    const std::optional<host::OrderRecord> answer = checkLastLine(player);
    if (answer && answer->status != host::OrderStatus::Refused) {
      submitTyped(player, false);
      // A priority order runs at once, and only then is it known to be good.
      if (!game_.entry().waiting()) writeMessage("  " + verdictOn(*answer) + "\n");
      return true;
    }
    typed_.pop_back();
    // The slash is needed only where the game has a command of the same name.
    if (answer && !obey(player, line)) writeMessage("  " + verdictOn(*answer) + "\n");
    return false;
  }

  /// Nothing for a line that is no order, such as a header.
  std::optional<host::OrderRecord> checkLastLine(const std::string& player) {
    try {
      const std::vector<host::CheckedOrder> lines = submitTyped(player, true).lines;
      const auto last = std::ranges::find(lines, std::ssize(typed_), &host::OrderRecord::line);
      return last == lines.end() ? std::nullopt : std::optional(*last);
    } catch (const storage::Refusal& refusal) {
      return host::OrderRecord{.text = "", .status = host::OrderStatus::Refused, .reason = refusal.what()};
    }
  }

  bool obey(const std::string& player, std::string_view word) {
    const std::string key = keyOf(word);
    if (key == "quit" || key == "exit") {
      quit_ = true;
    } else if (key == "report") {
      showReport(player, true);
    } else if (key == "help" || key == "?") {
      writeMessage(kPlayHelp);
    } else if (key == "back" && typed_.empty()) {
      writeMessage("  there is no order to take back\n");
    } else if (key == "back") {
      writeMessage(fmt::format("  took back {}\n", host::echo(typed_.back())));
      typed_.pop_back();
      submitTyped(player, false);
    } else {
      return false;
    }
    return true;
  }

  storage::Answer submitTyped(const std::string& player, bool checkOnly) {
    std::string sheet;
    for (const std::string& line : typed_) sheet += line + '\n';
    return game_.submit({sheet, player, checkOnly, "play", {}, storage::IfEmpty::Withdraw});
  }

  void showReport(const std::string& player, bool withCommands) {
    writeOutput(host::reportForPrompt(game_.report(player), withCommands));
  }

  void showEnd() {
    if (!seated_.empty()) showReport(seated_, false);
    writeMessage(standingOf(game_, game_.entry()));
  }

  storage::StoredGame& game_;
  std::vector<std::string> typed_;
  /// Typed when only Enter was asked for, and kept for the next prompt.
  std::deque<std::string> typedAhead_;
  std::set<std::string> knowCommands_;
  std::string actedWithPriority_;
  /// Who was last at the terminal.
  std::string seated_;
  /// Whether anyone has been asked for orders since a turn last began unasked. It keeps a game in which nobody has a
  /// stop from running on for ever.
  bool asked_ = true;
  bool quit_ = false;
};

}  // namespace

void playHotSeat(storage::StoredGame& game) { HotSeat(game).play(); }

}  // namespace pbml::cli
