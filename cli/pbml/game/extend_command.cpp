#include <fmt/format.h>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "cli/pbml/game/game_text.hpp"
#include "cli/pbml/game/times.hpp"

namespace pbml::cli {

namespace {

class ExtendCommand : public GameCommand {
 public:
  ExtendCommand() : GameCommand("extend", "Put off the present deadline") {
    argument("TIME", "By how long: 90s, 30m, 24h, 7d", time_).required();
  }

 private:
  ExitStatus runOnGame() override {
    const std::chrono::seconds time = parseDuration("TIME", time_);
    storage::StoredGame game(folder());
    game.changeClock([&](storage::Clock& clock) {
      if (!clock.scheduled)
        throw storage::Refusal("the game has no deadline; `pbml serve` sets one with --deadline or --at");
      clock.extend(time, storage::currentMoment());
    });
    writeMessage(deadlineText(game.status().clock));
    return ExitStatus::Done;
  }

  std::string time_;
};

}  // namespace

std::unique_ptr<Command> extendCommand() { return std::make_unique<ExtendCommand>(); }

}  // namespace pbml::cli
