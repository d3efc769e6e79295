#include <fmt/core.h>

#include <fmt/format.h>
#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"

namespace pbml::cli {
namespace {

class UpgradeCommand : public GameCommand {
 public:
  UpgradeCommand() : GameCommand("upgrade", "Give a running game new rules") {
    world_.addTo(*this, "The new rules (default: the game's own, with other options)");
    addWorldOptions("Change one of the world's options; the others keep their values");
    option("--drop", "NAME", "Let go of a class, attribute or enum value that the new rules lack", dropped_);
    addPlayOptions();
  }

 private:
  ExitStatus runOnGame() override {
    GameConsoles consoles(play());
    storage::StoredGame game(folder(), consoles.settings());
    if (!world_.namesWorld() && !play().setsWorldOptions())
      throw UsageError("give the new rules with --world, or change an option with --option");
    const WorldFiles kept = game.database().rules(game.entry().rules);
    const snapshot::Losses losses = game.upgrade(world_.compile(play(), &kept), dropped_);
    publishAfter(game, "the upgrade is saved");
    for (const auto& [name, cause] : losses.all()) writeMessage(fmt::format("Dropped {}: {}.\n", name, cause));
    for (const std::string& name : losses.needlessDrops()) {
      writeWarnings({fmt::format("--drop {} did nothing: no data of that name would have been lost", name)});
    }
    writeWarnings(game.strandedOrders());
    writeMessage(fmt::format("The game has the new rules, at turn {}.\n", game.entry().turn));
    return ExitStatus::Done;
  }

  WorldOptions world_;
  std::vector<std::string> dropped_;
};

}  // namespace

std::unique_ptr<Command> upgradeCommand() { return std::make_unique<UpgradeCommand>(); }

}  // namespace pbml::cli
