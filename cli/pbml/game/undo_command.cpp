#include <fmt/core.h>

#include <set>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "host/engine/report/wording.hpp"

namespace pbml::cli {
namespace {

class UndoCommand : public GameCommand {
 public:
  UndoCommand() : GameCommand("undo", "Go back one turn, and restore its orders") {}

 private:
  ExitStatus runOnGame() override {
    storage::StoredGame game(folder(), quietly());
    const storage::UndoSummary summary = game.undo();
    const int64_t turn = summary.head.turnToOrder();
    publishAfter(game, fmt::format("turn {} is undone", turn));
    writeMessage(fmt::format("Turn {} is undone; the game is at turn {}.\n", turn, summary.head.turn));
    if (!summary.restoredOrders.empty()) {
      writeMessage(
          fmt::format("The orders of {} are back in place.\n", host::listInWords(summary.restoredOrders, "and")));
    }
    std::set mentioned{storage::EntryKind::Run};
    for (const storage::Entry& entry : summary.undone) {
      if (!mentioned.insert(entry.kind).second) continue;
      writeWarnings({fmt::format("each `pbml {}` made since is undone too; repeat it if it is still wanted",
                                 nameOf(entry.kind))});
    }
    const std::vector<std::string> early = game.database().playersWithPendingOrders(turn + 1);
    if (!early.empty()) {
      writeMessage(fmt::format("What {} submitted for turn {} is kept for that turn.\n",
                               host::listInWords(early, "and"), turn + 1));
    }
    return ExitStatus::Done;
  }
};

}  // namespace

std::unique_ptr<Command> undoCommand() { return std::make_unique<UndoCommand>(); }

}  // namespace pbml::cli
