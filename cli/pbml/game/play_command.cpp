#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "cli/pbml/game/hot_seat.hpp"

namespace pbml::cli {
namespace {

class PlayCommand : public GameCommand {
 public:
  PlayCommand() : GameCommand("play", "Let players take turns at this terminal") {
    addStrategies("How a bot plays, for now");
    addPlayOptions();
  }

 private:
  ExitStatus runOnGame() override {
    GameConsoles consoles(play());
    storage::StoredGame game(folder(), consoles.settings());
    game.history().checkStrategies();
    playHotSeat(game);
    return ExitStatus::Done;
  }
};

}  // namespace

std::unique_ptr<Command> playCommand() { return std::make_unique<PlayCommand>(); }

}  // namespace pbml::cli
