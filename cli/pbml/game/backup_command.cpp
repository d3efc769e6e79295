#include <fmt/format.h>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "host/storage/backup.hpp"

namespace pbml::cli {

namespace {

class BackupCommand : public GameCommand {
 public:
  BackupCommand() : GameCommand("backup", "Check a game and copy it to one file, at any moment") {
    argument("FILE", "The backup, which only its owner can read", file_).required();
  }

 private:
  ExitStatus runOnGame() override {
    const int64_t turn = storage::backUp(storage::GameFolder(folder()), file_);
    writeMessage(fmt::format("Backed up the game at turn {} to {}.\n", turn, file_.string()));
    return ExitStatus::Done;
  }

  std::filesystem::path file_;
};

}  // namespace

std::unique_ptr<Command> backupCommand() { return std::make_unique<BackupCommand>(); }

}  // namespace pbml::cli
