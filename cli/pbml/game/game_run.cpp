#include "cli/pbml/game/game_run.hpp"

#include <fmt/core.h>

#include <set>

#include <fmt/format.h>
#include "cli/common/console.hpp"
#include "cli/common/progress_bar.hpp"
#include "cli/pbml/game/game_text.hpp"
#include "cli/pbml/game_console.hpp"
#include "cli/pbml/orders_folder.hpp"
#include "host/engine/report/wording.hpp"

namespace pbml::cli {
namespace {

std::string summaryText(storage::StoredGame& game, const storage::TurnSummary& summary) {
  const storage::Entry& entry = summary.entry;
  std::string text = fmt::format("{} is saved{}.", turnTitle(entry), entry.waiting() ? ", unfinished" : "");
  if (!summary.senders.empty()) text += fmt::format(" Orders from {}.", host::listInWords(summary.senders, "and"));
  if (!summary.absent.empty()) {
    text += fmt::format(" No orders from {}{}.", host::listInWords(summary.absent, "or"),
                        entry.waiting() ? "" : ", who did only their standing ones");
  }
  return text + '\n' + standingOf(game, entry);
}

void announceTurn(storage::StoredGame& game, const storage::TurnSummary& summary) {
  writeWarnings(summary.notices);
  game.inspect([](host::Session& session) { listRefusals(session); }, summary.entry.turn);
  writeMessage(summaryText(game, summary));
}

void announceRehearsal(const host::Session& session) {
  listRefusals(session);
  std::string outcome = session.isOver() ? "end the game" : "run to its end";
  if (session.isWaiting()) outcome = "wait for " + host::listInWords(session.namesOf(session.waitingFor()), "and");
  writeMessage(fmt::format("Turn {} would {}. Nothing was saved.\n", session.game().progress().turn, outcome));
}

void runTurns(storage::StoredGame& game, int64_t turns, bool quiet) {
  ProgressBar progress("turns", static_cast<uint64_t>(turns));
  std::set<std::string> noticed;
  for (int64_t turn = 0; turn < turns; ++turn) {
    storage::TurnSummary summary = runAndPublish(game);
    std::erase_if(summary.notices, [&](const std::string& notice) { return !noticed.insert(notice).second; });
    quiet ? writeWarnings(summary.notices) : announceTurn(game, summary);
    if (quiet)
      game.inspect([](host::Session& session) { writeOrderErrors(session.orderErrors(), session.rules().program()); });
    if (summary.entry.over || summary.entry.waiting()) return;
    if (turns > 1) progress.advance();
  }
}

}  // namespace

storage::TurnSummary runAndPublish(storage::StoredGame& game, std::optional<int64_t> onlyTurn) {
  storage::TurnSummary summary = game.runTurn(onlyTurn);
  while (summary.hasMoreOrders) {
    const std::vector<std::string> earlier = std::move(summary.notices);
    summary = game.runTurn(summary.entry.turn);
    summary.notices.insert(summary.notices.begin(), earlier.begin(), earlier.end());
  }
  publishAfter(game, fmt::format("turn {} is saved", summary.entry.turn), summary.entry.turn);
  return summary;
}

void runOneTurn(storage::StoredGame& game, int64_t turn) {
  const storage::RunLock lock(game.folder());
  announceTurn(game, runAndPublish(game, turn));
}

ExitStatus rehearseGame(const std::filesystem::path& folder, int64_t turns, const PlayOptions& play, bool quiet) {
  return guardGame([&] {
    GameConsoles consoles(play);
    storage::StoredGame game(folder, consoles.settings());
    std::vector<storage::StoredOrders> orders = game.comingOrders();
    if (game.entry().over) throw storage::Refusal("the game is over");
    const std::unique_ptr<storage::Position> position = game.history().after(game.entry());
    host::Session& session = position->session();
    std::set<host::BotNotice> told;
    for (int64_t turn = 0; turn < turns && !session.isOver() && (turn == 0 || !session.isWaiting()); ++turn) {
      const storage::BotsRun bots = game.history().runTurn(*position, std::exchange(orders, {}));
      for (const auto& [notice, text] : bots.notices) {
        if (told.insert(notice).second && !quiet) writeWarnings({text});
      }
      // An error in a report would stop a real turn too.
      for (host::SeatId seat = 0; seat < session.seats().size(); ++seat) {
        position->with([&](host::Session& played) { host::makeReport(played, seat); });
      }
      if (quiet) continue;
      announceRehearsal(session);
    }
    consoles.latest().finish();
    return ExitStatus::Done;
  });
}

ExitStatus runGame(const std::filesystem::path& folder, int64_t turns, const PlayOptions& play, bool quiet) {
  return guardGame([&] {
    GameConsoles consoles(play);
    const storage::RunLock lock{storage::GameFolder(folder)};
    storage::StoredGame game(folder, consoles.settings());
    game.mendReportFiles();
    if (turns == 0) return ExitStatus::Done;
    if (turns == 1) consoles.showRounds();
    runTurns(game, turns, quiet);
    consoles.latest().finish();
    if (!quiet && !game.reportFiles().empty() && !game.database().seats(game.entry().id).empty()) {
      writeMessage(fmt::format("The reports are in {}.\n", game.folder().reports(game.entry().turn).string()));
    }
    return ExitStatus::Done;
  });
}

}  // namespace pbml::cli
