#include <fmt/core.h>

#include <array>
#include <csignal>

#include <arpa/inet.h>
#include <fmt/format.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <mutex>
#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_run.hpp"
#include "cli/pbml/game/game_text.hpp"
#include "cli/pbml/game/times.hpp"
#include "cli/pbml/trial_run.hpp"
#include "host/engine/rules/words.hpp"
#include "host/engine/session/seed.hpp"
#include "host/frontends/web/game_site.hpp"
#include "host/frontends/workbench/bench_site.hpp"

namespace pbml::cli {
namespace {

constexpr std::string_view kLoopback = "127.0.0.1";

volatile std::sig_atomic_t stopSignalled = 0;

/// A second signal ends the program at once, which loses nothing that was acknowledged.
void stopAtSignals() {
  for (const int number : {SIGINT, SIGTERM}) {
    static_cast<void>(std::signal(number, [](int received) {
      stopSignalled = 1;
      static_cast<void>(std::signal(received, SIG_DFL));
    }));
  }
}

/// An address of this machine that others can reach, for a server that listens on all of them.
std::string reachableAddress() {
  ifaddrs* first = nullptr;
  std::string address(kLoopback);
  if (::getifaddrs(&first) != 0) return address;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    const bool isOutward = (entry->ifa_flags & IFF_RUNNING) != 0 && (entry->ifa_flags & IFF_LOOPBACK) == 0;
    if (!isOutward || entry->ifa_addr == nullptr || entry->ifa_addr->sa_family != AF_INET) continue;
    std::array<char, INET_ADDRSTRLEN> text{};
    address = ::inet_ntop(AF_INET, &reinterpret_cast<const sockaddr_in*>(entry->ifa_addr)->sin_addr, text.data(),
                          text.size());
    break;
  }
  ::freeifaddrs(first);
  return address;
}

void complainToHost(const std::exception& failure) {
  static std::mutex writing;
  const std::scoped_lock lock(writing);
  if (const auto* rules = dynamic_cast<const storage::RulesFailure*>(&failure)) {
    writeDiagnostics(rules->diagnostics(), rules->sources());
  }
  writeMessage(fmt::format("pbml: error: {}\n", failure.what()));
}

class ServeCommand : public GameCommand {
 public:
  ServeCommand()
      : GameCommand("serve", "Serve a game's page to its players, or a world's workbench to its designer", true) {
    option("--port", "N", "The port (default 8080; 0 for any that is free)", port_).between(0, 65'535);
    option("--host", "ADDRESS", "The address to listen on (default 127.0.0.1: this machine alone)", address_);
    option("--url", "URL", "How the links begin, behind a proxy", url_);
    flag("--auto", "Run each turn when all its orders are in", automatic_);
    option("--deadline", "TIME", "Or when this long has passed: 90s, 30m, 24h, 7d. Implies --auto", deadline_);
    option("--at", "TIME", "Run turns at fixed times, such as 18:00 or \"Mon,Thu 18:00\"; sooner only with --auto",
           fixedTimes_);
    option("--wait-deadline", "TIME", "The time for each wait within a turn (default: as for a turn)", waitDeadline_);
    option("--grace", "TIME", "The time given for a deadline that passed with no server (default 1h)", grace_);
    trial_.addSettingTo(*this);
    addWorldOptions("For a world: set one of its options");
    addStrategies("How a bot plays, for now");
    addPlayOptions();
  }

 private:
  ExitStatus runOnGame() override {
    if (isWorld(trial_.any())) return serveWorld();
    const web::Pace pace = chosenPace();
    GameConsoles consoles(play());
    storage::StoredGame game(folder(), consoles.settings());
    game.history().checkStrategies();
    game.mendReportFiles();
    const auto openGame = [&] { return std::make_unique<storage::StoredGame>(folder(), quietly()); };
    web::GameSite site(game, pace, {openGame, [&](int64_t turn) { runOneTurn(game, turn); }, complainToHost});
    stopAtSignals();
    const std::string base = listenWith(site);
    for (const storage::PlayerStatus& player : game.status().players) {
      if (!player.seat.bot)
        writeOutput(fmt::format("{} {}#{}\n", player.seat.name, base, game.token(player.seat.name)));
    }
    writeMessage(fmt::format("Serving at {}. Send each player their own link. {} Ctrl-C stops.\n", base,
                             pace.isAutomatic() ? "Turns run by themselves." : "Run turns with `pbml run`."));
    writeMessage(deadlineText(game.status().clock));
    flushOutput();
    site.run([] { return stopSignalled != 0; });
    return ExitStatus::Done;
  }

  ExitStatus serveWorld() const {
    if (address_ != kLoopback || url_ || chosenPace().allowedTime || waitDeadline_ || grace_ || !fixedTimes_.empty())
      throw UsageError("the workbench is for this machine alone, and has no deadlines; to host a game, see `pbml new`");
    const std::unique_ptr<workbench::Bench> bench = makeBench();
    storage::StoredGame game(bench->game().folder().root(), quietly());
    workbench::BenchSite annex(*bench);
    const auto openGame = [&] { return std::make_unique<storage::StoredGame>(game.folder().root(), quietly()); };
    const auto runTurn = [&](int64_t turn) {
      // The designer may have run it, or branched, meanwhile.
      if (game.entry().turnToOrder() == turn) writeWarnings(game.runTurn(turn).notices);
    };
    web::GameSite site(game, {.runsWhenReady = true},
                       {openGame, runTurn, [&](const std::exception& failure) { annex.noteFailure(failure); }, &annex});
    stopAtSignals();
    writeOutput(fmt::format("workbench {}bench#{}\n", listenWith(site), annex.token()));
    writeMessage("Open that link. Saving a file of the world plays the game again. Ctrl-C stops, and keeps nothing.\n");
    flushOutput();
    site.run([] { return stopSignalled != 0; });
    annex.stop();
    return ExitStatus::Done;
  }

  std::unique_ptr<workbench::Bench> makeBench() const {
    std::vector<host::Entrant> entrants = trial_.seating.entrants();
    if (entrants.empty()) entrants = {{"alice"}, {"bob"}};
    play().checkStrategies(entrants);
    storage::PlaySettings settings = quietly();
    settings.strategies = play().strategyWishes();
    try {
      return std::make_unique<workbench::Bench>(workbench::Trial{folder(),
                                                                 {trial_.phasesFile},
                                                                 std::move(entrants),
                                                                 host::seedFromText(trial_.seed.value_or("0")),
                                                                 std::move(settings)});
    } catch (const vm::BadOption& bad) {
      throw UsageError(bad.what());
    } catch (const storage::RulesFailure& failure) {
      if (failure.stage() == storage::RulesFailure::Stage::Running) throw;
      writeDiagnostics(failure.diagnostics(), failure.sources());
      throw CommandError(ExitStatus::BadInput, "the world has errors, so nothing was run");
    }
  }

  web::Pace chosenPace() const {
    web::Pace pace{automatic_ || (fixedTimes_.empty() && (deadline_ || waitDeadline_))};
    if (deadline_) pace.allowedTime = parseDuration("--deadline", *deadline_);
    if (waitDeadline_) pace.timeForWait = parseDuration("--wait-deadline", *waitDeadline_);
    if (grace_) pace.grace = parseDuration("--grace", *grace_);
    for (const std::string& time : fixedTimes_) pace.fixedTimes.push_back(parseWeeklyTime("--at", time));
    return pace;
  }

  /// Returns the page's address.
  std::string listenWith(web::GameSite& site) const {
    try {
      const int port = site.listen(address_, port_);
      if (url_) return url_->ends_with('/') ? *url_ : *url_ + '/';
      if (address_ != "localhost" && address_ != "::1" && !address_.starts_with("127.")) {
        writeWarnings({"tokens will cross the network unencrypted, unless a TLS proxy stands in front"});
      }
      if (address_ == "0.0.0.0" || address_ == "::") return fmt::format("http://{}:{}/", reachableAddress(), port);
      const bool isIpv6 = address_.find(':') != std::string::npos;
      return fmt::format("http://{}:{}/", isIpv6 ? '[' + address_ + ']' : address_, port);
    } catch (const web::ListenError& error) {
      throw UsageError(fmt::format("{}; choose another with --port or --host", error.what()));
    }
  }

  TrialOptions trial_;
  int port_ = 8080;
  std::string address_{kLoopback};
  std::optional<std::string> url_;
  bool automatic_ = false;
  std::optional<std::string> deadline_;
  std::optional<std::string> waitDeadline_;
  std::optional<std::string> grace_;
  std::vector<std::string> fixedTimes_;
};

}  // namespace

std::unique_ptr<Command> serveCommand() { return std::make_unique<ServeCommand>(); }

}  // namespace pbml::cli
