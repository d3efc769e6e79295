#include <fmt/format.h>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "host/storage/backup.hpp"

namespace pbml::cli {

namespace {

class RestoreCommand : public GameCommand {
 public:
  RestoreCommand() : GameCommand("restore", "Put a backup in the place of a game") {
    argument("FILE", "The backup, which is not changed", file_).required();
  }

 private:
  ExitStatus runOnGame() override {
    const std::optional<std::filesystem::path> replaced = storage::restore(storage::GameFolder(folder()), file_);
    storage::StoredGame game(folder());
    game.republish();
    writeMessage(fmt::format("Restored the game at turn {}.\n", game.entry().turn));
    if (replaced) writeMessage(fmt::format("The game as it was before is kept in {}.\n", replaced->string()));
    return ExitStatus::Done;
  }

  std::filesystem::path file_;
};

}  // namespace

std::unique_ptr<Command> restoreCommand() { return std::make_unique<RestoreCommand>(); }

}  // namespace pbml::cli
