#include <cstdio>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/load_program.hpp"
#include "cli/pbml/play_options.hpp"
#include "host/frontends/engine/engine.hpp"

namespace pbml::cli {

namespace {

/// False at the end of the input. Of a line that is too long, it keeps only enough to show that.
bool readRequest(std::string& line) {
  line.clear();
  int next = std::getchar();
  if (next == EOF) return false;
  for (; next != EOF && next != '\n'; next = std::getchar()) {
    if (line.size() <= engine::kLongestRequest) line += static_cast<char>(next);
  }
  return true;
}

class EngineCommand : public Command {
 public:
  EngineCommand() : Command("engine", "Play games for another program: one JSON request and answer a line") {
    argument("WORLD", "The world's folder, or a .pbc file", world_).required();
    option("--phases-file", "FILE", "Use this in place of the world's 0.phases", phasesFile_);
    play_.addWorldOptionsTo(*this, "Set one of the world's options, unless a request does");
    play_.addTo(*this);
  }

  ExitStatus run() override {
    engine::Engine engine(loadProgram(world_, phasesFile_), play_.rulesOptions(), play_.gameOptions());
    for (std::string line; readRequest(line);) {
      if (line.size() <= engine::kLongestRequest && line.find_first_not_of(" \t\r") == std::string::npos) continue;
      writeOutput(engine.answer(line));
      flushOutput();
    }
    return ExitStatus::Done;
  }

 private:
  std::filesystem::path world_;
  std::optional<std::filesystem::path> phasesFile_;
  PlayOptions play_;
};

}  // namespace

std::unique_ptr<Command> engineCommand() { return std::make_unique<EngineCommand>(); }

}  // namespace pbml::cli
