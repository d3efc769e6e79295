#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "host/engine/snapshot/dump.hpp"

namespace pbml::cli {
namespace {

class DumpCommand : public GameCommand {
 public:
  DumpCommand() : GameCommand("dump", "Print a game's whole state as JSON") {
    addTurnOption(turn_);
    addPlayOptions();
  }

 private:
  ExitStatus runOnGame() override {
    storage::StoredGame game(folder(), quietly());
    game.inspect([](host::Session& session) { snapshot::dump(session, writeOutput); }, turn_);
    return ExitStatus::Done;
  }

  std::optional<int64_t> turn_;
};

}  // namespace

std::unique_ptr<Command> dumpCommand() { return std::make_unique<DumpCommand>(); }

}  // namespace pbml::cli
