#include <fmt/core.h>

#include <fmt/format.h>
#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "cli/pbml/game/game_text.hpp"
#include "cli/pbml/shell_word.hpp"
#include "host/engine/session/seed.hpp"

namespace pbml::cli {
namespace {

class NewCommand : public GameCommand {
 public:
  NewCommand() : GameCommand("new", "Create a game in a folder, and print each player's token") {
    world_.addTo(*this, "The rules, of which the game keeps its own copy").required();
    addWorldOptions("Set one of the world's options, which the game keeps");
    seating_.addPlayersTo(*this);
    seating_.addBotsTo(*this);
    addStrategies("How a bot plays");
    option("--seed", "S", "Any text, which decides the random numbers (default: a secret one)", seed_);
    addPlayOptions();
  }

 private:
  ExitStatus runOnGame() override {
    storage::GameFolder(folder()).requireRoomForGame();
    const storage::Rulebook rulebook = world_.compile(play());
    const std::vector<host::Entrant>& entrants = seating_.entrants();
    play().checkStrategies(entrants);
    GameConsoles consoles(play());
    storage::StoredGame::create(folder(), rulebook, entrants,
                                seed_ ? std::optional(host::seedFromText(*seed_)) : std::nullopt, consoles.settings());

    storage::StoredGame game(folder());
    for (const host::Entrant& entrant : entrants) {
      writeOutput(fmt::format("{} {}\n", entrant.name, game.database().token(entrant.name)));
    }
    publishAfter(game, "the game is created");
    if (game.entry().over) {
      writeMessage("Created the game at turn 0.\n" + standingOf(game, game.entry()));
      return ExitStatus::Done;
    }
    const std::string name = shellWord(folder().string());
    writeMessage(
        entrants.empty()
            ? fmt::format("Created the game at turn 0, without players. To seat one: pbml join {} NAME\n", name)
            : fmt::format("Created the game at turn 0. Send each player their report from {}, then: pbml run {}\n",
                          game.folder().reports(0).string(), name));
    return ExitStatus::Done;
  }

  WorldOptions world_;
  SeatingOptions seating_;
  std::optional<std::string> seed_;
};

}  // namespace

std::unique_ptr<Command> newCommand() { return std::make_unique<NewCommand>(); }

}  // namespace pbml::cli
