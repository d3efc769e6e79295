#include <fmt/core.h>

#include <fmt/format.h>
#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "cli/pbml/trial_why.hpp"
#include "host/engine/rules/words.hpp"
#include "host/frontends/inspect/value_history.hpp"
#include "host/storage/replay.hpp"

namespace pbml::cli {
namespace {

class WhyCommand : public GameCommand {
 public:
  WhyCommand() : GameCommand("why", "Show every write and effect behind a value", true) {
    argument("OBJECT.ATTRIBUTE", "Such as Argo.hull or Argo.cargo[Ore]; the object is a name, an id or `world`",
             address_)
        .required();
    option("--turn", "N", "Which turn (default: a game's latest, or a trial's first)", turn_).atLeast(0);
    option("--test", "TEXT", "For a world: play the test whose name holds this text", test_);
    trial_.addSettingTo(*this);
    trial_.addOrdersTo(*this);
    addWorldOptions("For a world: set one of its options");
    addStrategies("For a world: how a bot plays");
    flag("--all", "List the inactive effects too, however many they are", all_);
    addPlayOptions();
  }

 private:
  ExitStatus runOnGame() override {
    if (isWorld(trial_.any() || test_)) return explainTrial(folder(), {address_, turn_, test_, all_}, trial_, play());
    storage::StoredGame game(folder(), quietly());
    const int64_t turn = game.entry(turn_).turn;
    host::ValueHistory valueHistory(findAddress(game, turn));
    storage::History history(game.database(), watchedBy(valueHistory));

    std::unique_ptr<storage::Position> position;
    for (const storage::Entry& entry : game.database().entriesFromTurn(turn)) {
      if (entry.turn != turn) break;
      if (!storage::canBeDoneAgain(game.database(), entry) || entry.kind == storage::EntryKind::Upgrade) {
        position = history.after(entry);
        valueHistory.look(fmt::format("`pbml {}`", nameOf(entry.kind)));
        continue;
      }
      position = history.before(entry);
      valueHistory.look();
      history.reenact(entry, *position);
    }
    const std::string story =
        position->with([&](host::Session& session) { return valueHistory.finish(session.game(), all_); });
    writeOutput(fmt::format("Turn {}: {}", turn, story));
    return ExitStatus::Done;
  }

  host::AttributeAddress findAddress(storage::StoredGame& game, int64_t turn) const {
    std::optional<host::AttributeAddress> found;
    const auto search = [&](host::Session& session) { found = host::findAttribute(session, address_); };
    try {
      game.inspect(search, turn);
      // The question may be why it was destroyed.
      if (!found && turn > game.database().firstEntry().turn) game.inspect(search, turn - 1);
    } catch (const host::BadAddress& error) {
      throw UsageError(error.what());
    }
    if (found) return *found;
    throw UsageError(fmt::format("there is no object {} in turn {}; give its name, its id or `world`",
                                 host::echo(address_.substr(0, address_.find('.'))), turn));
  }

  storage::PlaySettings watchedBy(host::ValueHistory& valueHistory) const {
    vm::GameOptions options = play().gameOptions();
    options.observer = &valueHistory;
    return {{.observable = true, .limits = options.limits},
            [options](const host::Rules& /*rules*/) { return options; },
            [&valueHistory](const vm::Game& game) { valueHistory.watch(game); }};
  }

  std::string address_;
  std::optional<int64_t> turn_;
  std::optional<std::string> test_;
  TrialOptions trial_;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> whyCommand() { return std::make_unique<WhyCommand>(); }

}  // namespace pbml::cli
