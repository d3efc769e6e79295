#include <fmt/core.h>

#include <fmt/format.h>
#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "cli/pbml/game/game_text.hpp"
#include "cli/pbml/load_program.hpp"
#include "cli/pbml/orders_folder.hpp"
#include "host/engine/session/seed.hpp"
#include "host/engine/snapshot/snapshot.hpp"
#include "host/frontends/inspect/audit.hpp"

namespace pbml::cli {
namespace {

using Sheets = std::map<host::SeatId, host::OrderSheet>;

/// Runs the session's coming turn, and audits it with the same orders.
void auditTurn(host::Auditor& auditor, host::Session& session, const Sheets& sheets, host::Bots& bots) {
  const auto playTurn = [&](host::Session& table, host::Strategist& strategist) {
    for (const auto& [seat, sheet] : sheets) table.handIn(seat, sheet);
    table.runTurn(&strategist);
  };
  const std::string start = snapshot::save(session);
  playTurn(session, bots);
  writeWarnings(bots.takeNews());
  const host::Transcript transcript = bots.takeTranscript();
  auditor.examine([&](host::Session& copy) {
    snapshot::restore(copy, start);
    host::Recital recital(transcript);
    playTurn(copy, recital);
  });
}

class AuditCommand : public Command {
 public:
  AuditCommand() : Command("audit", "Find rules whose result depends on who runs first") {
    argument("PATH", "A world's folder, or a game's, whose next turn is tried", path_).required();
    option("--turns", "N", "How many turns to try (default 1)", turns_).atLeast(0);
    seating_.addPlayersTo(*this);
    seating_.addBotsTo(*this);
    option("--seed", "S", "Any text, which decides the random numbers (default 0)", seed_);
    option("--orders", "DIR", "Take orders from DIR/<turn>/<player>.txt", orders_);
    option("--phases-file", "FILE", "Use this in place of the world's 0.phases", phasesFile_);
    play_.addWorldOptionsTo(*this);
    play_.addStrategiesTo(*this);
    play_.addTo(*this);
  }

  ExitStatus run() override {
    return storage::GameFolder(path_).holdsGame() ? guardGame([this] { return auditGame(); }) : auditWorld();
  }

 private:
  ExitStatus auditWorld() {
    const std::shared_ptr<const Program> program = loadProgram(path_, phasesFile_);
    vm::GameOptions options = play_.gameOptions();
    options.seed = host::seedFromText(seed_.value_or("0"));
    try {
      const auto made =
          makeRules(program, {.observable = true, .limits = options.limits, .values = play_.rulesOptions().values});
      const host::Rules& rules = *made;
      const std::vector<host::Entrant>& entrants = seating_.entrants();
      host::Auditor auditor(rules, options);
      auditor.examine([&](host::Session& session) { session.setUp(entrants); });
      host::Session session(rules, options);
      session.setUp(entrants);
      OrdersFolder folder(orders_);
      return auditTurns(auditor, session, play_.strategiesOf(entrants),
                        [&](int64_t /*index*/) { return folder.read(session); });
    } catch (const vm::Fault& fault) {
      return reportFault(fault, *program);
    }
  }

  ExitStatus auditGame() {
    if (!seating_.empty() || seed_ || orders_ || phasesFile_ || play_.setsWorldOptions()) {
      throw UsageError(path_.string() + " is a game, which has its own players, seed, options, orders and phases");
    }
    vm::GameOptions options = play_.gameOptions();
    storage::StoredGame game(path_, {{.observable = true, .limits = options.limits},
                                     [options](const host::Rules&) { return options; },
                                     {},
                                     options.jobs,
                                     play_.strategyWishes()});
    options.seed = game.database().seed();
    const std::vector<storage::StoredOrders> orders = game.comingOrders();
    return game.history().after(game.entry())->with([&](host::Session& session) {
      Sheets sheets;
      for (const storage::StoredOrders& sheet : orders) {
        const std::optional<host::SeatId> seat = host::findSeat(session.seats(), sheet.player);
        if (seat) sheets[*seat] = host::readSheet(sheet.bytes, session.seats());
      }
      host::Auditor auditor(session.rules(), options);
      return auditTurns(auditor, session, game.history().strategies(),
                        [&](int64_t index) { return index == 0 ? sheets : Sheets(); });
    });
  }

  ExitStatus auditTurns(host::Auditor& auditor, host::Session& session, const host::Strategies& strategies,
                        const std::function<Sheets(int64_t)>& ordersFor) const {
    host::Bots bots(session.rules(), strategies, play_.gameOptions().jobs);
    int64_t tried = 0;
    while (tried < turns_ && !session.isOver() && (tried == 0 || !session.isWaiting())) {
      auditTurn(auditor, session, ordersFor(tried++), bots);
    }
    const std::vector<host::Race> findings = auditor.findings();
    for (const host::Race& finding : findings)
      writeOutput(host::findingAsText(finding, session.rules().program().sources) + '\n');
    writeMessage(
        fmt::format("Tried {} with actors in other orders: {}.\n", countOf(static_cast<size_t>(tried), "turn"),
                    findings.empty() ? "who runs first changed nothing" : countOf(findings.size(), "finding")));
    return findings.empty() ? ExitStatus::Done : ExitStatus::BadInput;
  }

  std::filesystem::path path_;
  int64_t turns_ = 1;
  SeatingOptions seating_;
  std::optional<std::string> seed_;
  std::optional<std::filesystem::path> orders_;
  std::optional<std::filesystem::path> phasesFile_;
  PlayOptions play_;
};

}  // namespace

std::unique_ptr<Command> auditCommand() { return std::make_unique<AuditCommand>(); }

}  // namespace pbml::cli
