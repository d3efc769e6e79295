#include <fmt/core.h>

#include <array>
#include <csignal>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_run.hpp"
#include "host/engine/orders/words.hpp"
#include "host/frontends/web/game_site.hpp"

namespace pbml::cli {
namespace {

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

/// `90s`, `30m`, `24h` or `7d`; a bare number is seconds.
std::chrono::seconds parseDuration(std::string_view text) {
  constexpr std::string_view kUnits = "smhd";
  constexpr std::array<int64_t, 4> kSeconds = {1, 60, 3'600, 86'400};
  constexpr int64_t kLongest = 1'000'000;
  const size_t unit = text.empty() ? std::string_view::npos : kUnits.find(text.back());
  const bool hasUnit = unit != std::string_view::npos;
  const int64_t count = host::parseCount(text.substr(0, text.size() - (hasUnit ? 1 : 0))).value_or(0);
  if (count < 1 || count > kLongest) {
    throw UsageError(fmt::format("--deadline takes a time such as 90s, 30m, 24h or 7d, not `{}`", text));
  }
  return std::chrono::seconds(count * kSeconds[hasUnit ? unit : 0]);
}

void complainToHost(const std::exception& failure) {
  if (const auto* rules = dynamic_cast<const storage::RulesFailure*>(&failure)) {
    writeDiagnostics(rules->diagnostics(), rules->sources());
  }
  writeMessage(fmt::format("pbml: error: {}\n", failure.what()));
}

class ServeCommand : public GameCommand {
 public:
  ServeCommand() : GameCommand("serve", "Serve the players' web page, and print each player's link") {
    option("--port", "N", "The port (default 8080; 0 for any that is free)", port_).between(0, 65'535);
    option("--host", "ADDRESS", "The address to listen on (default 127.0.0.1: this machine alone)", address_);
    option("--url", "URL", "How the links begin, behind a proxy", url_);
    flag("--auto", "Run each turn when all its orders are in", automatic_);
    option("--deadline", "TIME", "Or when this long has passed: 90s, 30m, 24h, 7d. Implies --auto", deadline_);
    addPlayOptions();
  }

 private:
  ExitStatus runOnGame() override {
    web::Pace pace{automatic_ || deadline_.has_value()};
    if (deadline_) pace.allowedTime = parseDuration(*deadline_);
    GameConsoles consoles(play());
    storage::StoredGame game(folder(), consoles.settings());
    game.publishMissing();
    web::GameSite site(game, pace, {[&](int64_t turn) { runOneTurn(game, turn); }, complainToHost});
    stopAtSignals();
    const std::string base = listenWith(site);
    for (const storage::PlayerStatus& player : game.status().players) {
      if (!player.seat.bot)
        writeOutput(fmt::format("{} {}#{}\n", player.seat.name, base, game.token(player.seat.name)));
    }
    writeMessage(fmt::format("Serving at {}. Send each player their own link. {} Ctrl-C stops.\n", base,
                             pace.automatic ? "Turns run by themselves." : "Run turns with `pbml run`."));
    flushOutput();
    site.run([] { return stopSignalled != 0; });
    return ExitStatus::Done;
  }

  /// Returns the page's address.
  std::string listenWith(web::GameSite& site) const {
    try {
      const int port = site.listen(address_, port_);
      if (url_) return url_->ends_with('/') ? *url_ : *url_ + '/';
      if (address_ != "localhost" && address_ != "::1" && !address_.starts_with("127.")) {
        writeWarnings({"tokens will cross the network unencrypted, unless a TLS proxy stands in front"});
      }
      const bool isIpv6 = address_.find(':') != std::string::npos;
      return fmt::format("http://{}:{}/", isIpv6 ? '[' + address_ + ']' : address_, port);
    } catch (const web::ListenError& error) {
      throw UsageError(fmt::format("{}; choose another with --port or --host", error.what()));
    }
  }

  int port_ = 8080;
  std::string address_ = "127.0.0.1";
  std::optional<std::string> url_;
  bool automatic_ = false;
  std::optional<std::string> deadline_;
};

}  // namespace

std::unique_ptr<Command> serveCommand() { return std::make_unique<ServeCommand>(); }

}  // namespace pbml::cli
