#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "cli/pbml/game/game_run.hpp"
#include "cli/pbml/play_options.hpp"
#include "cli/pbml/trial_run.hpp"
#include "host/frontends/inspect/profile_text.hpp"

namespace pbml::cli {
namespace {

class RunCommand : public Command {
 public:
  RunCommand() : Command("run", "Run a game's next turn, or try out a world in memory") {
    argument("PATH", "A game's folder, or for a trial a world's folder or a .pbc file", path_).required();
    option("--turns", "N", "How many turns to run (default 1)", turns_).atLeast(0);
    flag("--dry-run", "For a game: run the turns and tell of them, but save nothing", dryRun_);
    flag("--quiet", "For a game: say nothing unless something is wrong", quiet_);
    trial_.addTo(*this);
    play_.addWorldOptionsTo(*this, "For a trial: set one of the world's options");
    play_.addStrategiesTo(*this);
    play_.addWatchingTo(*this);
    play_.addTo(*this);
  }

  ExitStatus run() override {
    if (!play_.profiles()) return runTurns();
    host::StageClock clock;
    const ExitStatus status = runTurns();
    writeMessage('\n' + host::stagesAsText(clock.times()));
    return status;
  }

 private:
  ExitStatus runTurns() const {
    if (dryRun_ || quiet_)
      guardGame([&] {
        storage::GameFolder(path_).requireGame();
        return ExitStatus::Done;
      });
    if (!storage::GameFolder(path_).holdsGame()) return runTrial(path_, turns_, trial_, play_);
    if (trial_.any() || play_.setsWorldOptions()) {
      throw UsageError(path_.string() +
                       " is a game, which has its own players, seed, options and orders; the flags for a trial "
                       "do not apply. See `pbml submit`, `pbml report` and `pbml dump`");
    }
    return dryRun_ ? rehearseGame(path_, turns_, play_, quiet_) : runGame(path_, turns_, play_, quiet_);
  }

  std::filesystem::path path_;
  int64_t turns_ = 1;
  bool dryRun_ = false;
  bool quiet_ = false;
  TrialOptions trial_;
  PlayOptions play_;
};

}  // namespace

std::unique_ptr<Command> runCommand() { return std::make_unique<RunCommand>(); }

}  // namespace pbml::cli
