#include <fmt/format.h>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "cli/pbml/game/game_text.hpp"

namespace pbml::cli {

namespace {

class ResumeCommand : public GameCommand {
 public:
  ResumeCommand() : GameCommand("resume", "Let turns run again, and give back the time of the pause") {}

 private:
  ExitStatus runOnGame() override {
    storage::StoredGame game(folder());
    game.changeClock([](storage::Clock& clock) { clock.resume(storage::currentMoment()); });
    writeMessage("The game goes on.\n" + deadlineText(game.status().clock));
    return ExitStatus::Done;
  }
};

}  // namespace

std::unique_ptr<Command> resumeCommand() { return std::make_unique<ResumeCommand>(); }

}  // namespace pbml::cli
