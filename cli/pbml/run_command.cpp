#include "cli/pbml/commands.hpp"
#include "cli/pbml/play_options.hpp"
#include "cli/pbml/trial_run.hpp"

namespace pbml::cli {
namespace {

class RunCommand : public Command {
 public:
  RunCommand() : Command("run", "Run a game's next turn, or try out a world in memory") {
    argument("PATH", "A game's folder, or for a trial a world's folder or a .pbc file", path_).required();
    option("--turns", "N", "How many turns to run (default 1)", turns_).atLeast(0);
    trial_.addTo(*this);
    play_.addWatchingTo(*this);
    play_.addTo(*this);
  }

  ExitStatus run() override { return runTrial(path_, turns_, trial_, play_); }

 private:
  std::filesystem::path path_;
  int64_t turns_ = 1;
  TrialOptions trial_;
  PlayOptions play_;
};

}  // namespace

std::unique_ptr<Command> runCommand() { return std::make_unique<RunCommand>(); }

}  // namespace pbml::cli
