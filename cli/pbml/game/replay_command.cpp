#include <fmt/core.h>

#include "cli/common/console.hpp"
#include "cli/common/progress_bar.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "cli/pbml/game/game_text.hpp"
#include "core/text/terminal_text.hpp"
#include "host/storage/replay.hpp"

namespace pbml::cli {
namespace {

class ReplayCommand : public GameCommand {
 public:
  ReplayCommand() : GameCommand("replay", "Run the stored turns again, and compare them") { addPlayOptions(); }

 private:
  ExitStatus runOnGame() override {
    storage::StoredGame game(folder(), quietly());
    game.database().verify();
    const std::vector<storage::Entry> entries = game.database().entriesFromTurn(0);
    size_t differences = 0;
    ProgressBar progress("steps", entries.size());
    for (const storage::Entry& entry : entries) {
      if (const std::optional<std::string> difference = storage::replay(game.database(), game.history(), entry)) {
        writeOutput(
            fmt::format("turn {}, {}: {}\n", entry.turn, nameOf(entry.kind), escapeLinesForTerminal(*difference)));
        ++differences;
      } else if (entry.kind == storage::EntryKind::Load) {
        writeMessage(fmt::format("The host corrected turn {} with `pbml load`; that is taken as it is.\n", entry.turn));
      }
      progress.advance();
    }
    writeMessage(fmt::format("Replayed the set-up and {}: {}.\n",
                             countOf(static_cast<size_t>(game.entry().turn), "turn"),
                             differences == 0 ? "all is as stored" : countOf(differences, "difference")));
    return differences == 0 ? ExitStatus::Done : ExitStatus::BadInput;
  }
};

}  // namespace

std::unique_ptr<Command> replayCommand() { return std::make_unique<ReplayCommand>(); }

}  // namespace pbml::cli
