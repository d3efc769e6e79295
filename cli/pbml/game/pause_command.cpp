#include <fmt/format.h>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"

namespace pbml::cli {

namespace {

class PauseCommand : public GameCommand {
 public:
  PauseCommand() : GameCommand("pause", "Keep turns from running, and stop the clock") {}

 private:
  ExitStatus runOnGame() override {
    storage::StoredGame(folder()).changeClock([](storage::Clock& clock) {
      if (!clock.paused()) clock.pausedSince = storage::currentMoment();
    });
    writeMessage("The game is paused. Orders are still taken, but no turn runs until `pbml resume`.\n");
    return ExitStatus::Done;
  }
};

}  // namespace

std::unique_ptr<Command> pauseCommand() { return std::make_unique<PauseCommand>(); }

}  // namespace pbml::cli
