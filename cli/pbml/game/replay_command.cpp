#include <fmt/core.h>

#include <fmt/format.h>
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
    size_t corrected = 0;
    ProgressBar progress("steps", entries.size());
    for (const storage::Entry& entry : entries) {
      if (const std::optional<std::string> difference = storage::replay(game.database(), game.history(), entry)) {
        const std::string_view cause = entry.byEarlierRelease ? "an earlier release ran it, and today " : "";
        writeOutput(fmt::format("turn {}, {}: {}{}\n", entry.turn, nameOf(entry.kind), cause,
                                escapeLinesForTerminal(*difference)));
        ++(entry.byEarlierRelease ? corrected : differences);
      } else if (entry.kind == storage::EntryKind::Load) {
        writeMessage(fmt::format("The host corrected turn {} with `pbml load`; that is taken as it is.\n", entry.turn));
      }
      progress.advance();
    }
    if (corrected != 0) {
      writeMessage(
          fmt::format("{} would come out otherwise today, since faults of the release that ran them have been "
                      "corrected. That is no damage: the game stands as it was played.\n",
                      countOf(corrected, "step")));
    }
    const storage::Entry& first = entries.front();
    const std::string turns = countOf(static_cast<size_t>(game.entry().turn - first.turn), "turn");
    const std::string_view agreement = corrected == 0 ? "all is as stored" : "all else is as stored";
    writeMessage(fmt::format("Replayed {}: {}.\n",
                             first.kind == storage::EntryKind::New ? "the set-up and " + turns : "the latest " + turns,
                             differences == 0 ? std::string(agreement) : countOf(differences, "difference")));
    return differences == 0 ? ExitStatus::Done : ExitStatus::BadInput;
  }
};

}  // namespace

std::unique_ptr<Command> replayCommand() { return std::make_unique<ReplayCommand>(); }

}  // namespace pbml::cli
