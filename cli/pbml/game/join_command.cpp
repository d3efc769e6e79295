#include <fmt/core.h>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"

namespace pbml::cli {
namespace {

class JoinCommand : public GameCommand {
 public:
  JoinCommand() : GameCommand("join", "Seat a late player, and print their token") {
    argument("NAME", "The new player's name", entrant_.name).required();
    flag("--bot", "Let the computer play for them", entrant_.bot);
    addStrategies("Seat a bot that plays so");
    addPlayOptions();
  }

 private:
  ExitStatus runOnGame() override {
    GameConsoles consoles(play());
    storage::StoredGame game(folder(), consoles.settings());
    const std::optional<host::Strategy> strategy = strategyOf(entrant_.name);
    entrant_.bot = entrant_.bot || strategy;
    game.join(entrant_, strategy.value_or(host::Strategy()));
    writeOutput(fmt::format("{} {}\n", entrant_.name, game.database().token(entrant_.name)));
    publishAfter(game, "the game has a new player");
    writeMessage(fmt::format("{} has joined; their report is {}.\n", entrant_.name,
                             game.folder().report(game.entry().turn, entrant_.name, "txt").string()));
    return ExitStatus::Done;
  }

  host::Entrant entrant_;
};

}  // namespace

std::unique_ptr<Command> joinCommand() { return std::make_unique<JoinCommand>(); }

}  // namespace pbml::cli
