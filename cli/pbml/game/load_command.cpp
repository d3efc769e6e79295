#include <fmt/core.h>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "core/io/file.hpp"

namespace pbml::cli {
namespace {

class LoadCommand : public GameCommand {
 public:
  LoadCommand() : GameCommand("load", "Correct a game's state from an edited dump") {
    argument("FILE", "The dump, or - for standard input", file_).required();
    addPlayOptions();
  }

 private:
  ExitStatus runOnGame() override {
    constexpr size_t kMaxDumpBytes = size_t{2} << 30U;
    GameConsoles consoles(play());
    storage::StoredGame game(folder(), consoles.settings());
    const bool isPiped = file_ == "-";
    try {
      game.load(isPiped ? readStandardInput(kMaxDumpBytes) : readFile(file_, kMaxDumpBytes));
    } catch (const storage::Refusal& refusal) {
      throw storage::Refusal(
          fmt::format("{} was not loaded: {}", isPiped ? "standard input" : file_.string(), refusal.what()));
    }
    publishAfter(game, "the correction is saved");
    writeMessage(fmt::format("Loaded the state of turn {}, and wrote its reports again.\n", game.entry().turn));
    return ExitStatus::Done;
  }

  std::filesystem::path file_;
};

}  // namespace

std::unique_ptr<Command> loadCommand() { return std::make_unique<LoadCommand>(); }

}  // namespace pbml::cli
