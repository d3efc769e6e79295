#include "cli/pbml/trial_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <span>
#include "cli/common/console.hpp"
#include "cli/common/progress_bar.hpp"
#include "cli/pbml/game_console.hpp"
#include "cli/pbml/load_program.hpp"
#include "cli/pbml/orders_folder.hpp"
#include "host/engine/bots/bots.hpp"
#include "host/engine/report/render.hpp"
#include "host/engine/report/wording.hpp"
#include "host/engine/rules/words.hpp"
#include "host/engine/session/seed.hpp"
#include "host/engine/snapshot/dump.hpp"

namespace pbml::cli {
namespace {

namespace fs = std::filesystem;

void playTurns(host::Session& session, int64_t turns, OrdersFolder& folder, host::Bots& bots) {
  ProgressBar progress("turns", static_cast<uint64_t>(turns));
  for (int64_t turn = 0; turn < turns && !session.isOver() && !session.isWaiting(); ++turn) {
    folder.handIn(session);
    session.runTurn(&bots);
    bots.takeTranscript();
    writeWarnings(bots.takeNews());
    listRefusals(session, folder);
    if (turns > 1) progress.advance();
  }
}

void tellHowItStands(const host::Session& session) {
  const vm::Progress& progress = session.game().progress();
  if (progress.asking) {
    writeMessage(fmt::format("Turn {} waits for {} to answer a question in {}.\n", progress.turn,
                             host::listInWords(session.namesOf(session.waitingFor()), "and"), session.waitingStep()));
  } else if (progress.waiting()) {
    writeMessage(fmt::format("Turn {} waits for {}, who holds priority in {} and has no order left.\n", progress.turn,
                             session.namesOf(session.waitingFor()).front(), session.waitingStep()));
  } else if (session.isOver()) {
    std::vector<std::string> winners;
    for (const vm::Ref winner : progress.winners) winners.push_back(session.seats()[session.seatOf(winner)].name);
    writeMessage(fmt::format("The game ended in turn {}: {} won.\n", progress.turn,
                             winners.empty() ? "nobody" : host::listInWords(winners, "and")));
  }
}

std::optional<host::SeatId> seatToReportOn(const TrialOptions& trial, std::span<const host::Entrant> entrants) {
  if (trial.format && !trial.report) throw UsageError("--format is the format of a report; add --report NAME");
  if (!trial.report) return std::nullopt;
  const std::string key = keyOf(*trial.report);
  const auto found =
      std::ranges::find_if(entrants, [&](const host::Entrant& entrant) { return hasKey(entrant.name, key); });
  if (found == entrants.end()) {
    throw UsageError(fmt::format("--report {0}: there is no such player; seat one with --player {0}", *trial.report));
  }
  return static_cast<host::SeatId>(found - entrants.begin());
}

}  // namespace

void TrialOptions::addSettingTo(Command& command) {
  seating.addPlayersTo(command);
  seating.addBotsTo(command);
  command.option("--seed", "S", "Any text, which decides the random numbers (default 0)", seed);
  command.option("--phases-file", "FILE", "Use this in place of the world's 0.phases", phasesFile);
}

void TrialOptions::addOrdersTo(Command& command) {
  command.option("--orders", "DIR", "Take orders from DIR/<turn>/<player>.txt", orders);
}

void TrialOptions::addTo(Command& command) {
  addSettingTo(command);
  addOrdersTo(command);
  command.flag("--dump", "Print the final state as JSON", dump);
  command.option("--report", "NAME", "Print that player's final report", report);
  command.option("--format", "FORMAT", "The report's format (default text)", format).oneOf({"text", "json"});
}

ExitStatus runTrial(const fs::path& world, int64_t turns, const TrialOptions& trial, const PlayOptions& play) {
  const std::shared_ptr<const Program> program = loadProgram(world, trial.phasesFile);
  GameConsole console(play, *program);
  OrdersFolder folder(trial.orders);
  try {
    const std::shared_ptr<const host::Rules> rules = makeRules(program, play.rulesOptions());
    const std::vector<host::Entrant>& entrants = trial.seating.entrants();
    const std::optional<host::SeatId> reader = seatToReportOn(trial, entrants);
    host::Session session(*rules, console.gameOptions(host::seedFromText(trial.seed.value_or("0"))));
    console.watch(session.game());
    if (turns == 1) console.showRounds();
    host::Bots bots(*rules, play.strategiesOf(entrants), play.gameOptions().jobs);
    session.setUp(entrants);
    playTurns(session, turns, folder, bots);
    console.finish();
    tellHowItStands(session);
    if (trial.dump) snapshot::dump(session, writeOutput);
    if (reader) {
      const host::Report report = host::makeReport(session, *reader);
      writeOutput(trial.format == "json" ? host::reportAsJson(report) : host::reportAsText(report));
    }
    return ExitStatus::Done;
  } catch (const vm::Fault& fault) {
    return reportFault(fault, *program);
  }
}

}  // namespace pbml::cli
