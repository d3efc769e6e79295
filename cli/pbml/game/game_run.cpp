#include "cli/pbml/game/game_run.hpp"

#include <fmt/core.h>

#include <set>

#include "cli/common/console.hpp"
#include "cli/common/progress_bar.hpp"
#include "cli/pbml/game/game_text.hpp"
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

void runTurns(storage::StoredGame& game, int64_t turns) {
  ProgressBar progress("turns", static_cast<uint64_t>(turns));
  std::set<std::string> noticed;
  for (int64_t turn = 0; turn < turns; ++turn) {
    storage::TurnSummary summary = runAndPublish(game);
    std::erase_if(summary.notices, [&](const std::string& notice) { return !noticed.insert(notice).second; });
    announceTurn(game, summary);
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

ExitStatus runGame(const std::filesystem::path& folder, int64_t turns, const PlayOptions& play) {
  return guardGame([&] {
    GameConsoles consoles(play);
    const storage::RunLock lock{storage::GameFolder(folder)};
    storage::StoredGame game(folder, consoles.settings());
    game.publishMissing();
    if (turns == 0) return ExitStatus::Done;
    if (turns == 1) consoles.showRounds();
    runTurns(game, turns);
    consoles.latest().finish();
    if (!game.database().seats(game.entry().id).empty()) {
      writeMessage(fmt::format("The reports are in {}.\n", game.folder().reports(game.entry().turn).string()));
    }
    return ExitStatus::Done;
  });
}

}  // namespace pbml::cli
