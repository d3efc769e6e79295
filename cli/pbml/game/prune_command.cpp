#include <fmt/format.h>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"

namespace pbml::cli {

namespace {

class PruneCommand : public GameCommand {
 public:
  PruneCommand() : GameCommand("prune", "Forget a game's early turns, to save room") {
    option("--keep", "N", "How many of the latest turns to keep", kept_).atLeast(1).required();
  }

 private:
  ExitStatus runOnGame() override {
    storage::StoredGame game(folder());
    const int64_t removed = game.prune(kept_);
    if (removed == 0) {
      writeMessage("There was nothing to forget.\n");
    } else {
      writeMessage(
          fmt::format("The game now begins with the state after turn {}.\n", game.database().firstEntry().turn));
    }
    return ExitStatus::Done;
  }

  int64_t kept_ = 0;
};

}  // namespace

std::unique_ptr<Command> pruneCommand() { return std::make_unique<PruneCommand>(); }

}  // namespace pbml::cli
