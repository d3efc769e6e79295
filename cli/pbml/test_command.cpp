#include <fmt/core.h>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game_console.hpp"
#include "cli/pbml/load_program.hpp"
#include "core/text/terminal_text.hpp"
#include "core/text/unicode.hpp"
#include "host/engine/session/seed.hpp"
#include "host/frontends/testing/test_game.hpp"

namespace pbml::cli {
namespace {

class TestCommand : public Command {
 public:
  TestCommand() : Command("test", "Run a world's test blocks") {
    argument("WORLD", "The world's folder", world_).required();
    option("--filter", "TEXT", "Run only the tests whose names hold this text, in any letter case", filter_);
    flag("--quiet", "Show what a test prints only if it fails", quiet_);
    option("--seed", "S", "Any text, which decides the random numbers (default 0)", seed_);
    option("--phases-file", "FILE", "Use this in place of the world's 0.phases", phasesFile_);
    play_.addWatchingTo(*this);
    play_.addTo(*this);
  }

  ExitStatus run() override {
    const std::shared_ptr<const Program> program = loadProgram(world_, phasesFile_);
    try {
      return runTests(host::Rules(program, play_.rulesOptions()));
    } catch (const vm::Fault& fault) {
      return reportFault(fault, *program);
    }
  }

 private:
  ExitStatus runTests(const host::Rules& rules) const {
    size_t passed = 0;
    size_t failed = 0;
    for (const Test& test : rules.program().tests) {
      if (foldCase(test.name).find(foldCase(filter_)) != std::string::npos) ++(passes(rules, test) ? passed : failed);
    }
    if (passed + failed == 0 && !filter_.empty()) throw UsageError(fmt::format("no test's name holds `{}`", filter_));
    writeOutput(fmt::format("{} passed, {} failed\n", passed, failed));
    return failed == 0 ? ExitStatus::Done : ExitStatus::BadInput;
  }

  bool passes(const host::Rules& rules, const Test& test) const {
    std::string printed;
    GameConsole console(play_, rules.program());
    host::Session session(rules, console.gameOptions(host::seedFromText(seed_)));
    console.watch(session.game());
    if (quiet_) console.holdOutput(printed);
    const host::TestResult result = host::runTest(session, test);
    if (result.failure) writeOutput(printed);
    writeOutput(fmt::format("{}  {}\n", result.failure ? "FAIL" : "ok  ", escapeForTerminal(test.name)));
    writeOrderErrors(result.orderErrors, rules.program());
    if (result.failure) writeDiagnostics({&*result.failure, 1}, rules.program().sources);
    console.finish();
    return !result.failure;
  }

  std::filesystem::path world_;
  std::string filter_;
  bool quiet_ = false;
  std::string seed_ = "0";
  std::optional<std::filesystem::path> phasesFile_;
  PlayOptions play_;
};

}  // namespace

std::unique_ptr<Command> testCommand() { return std::make_unique<TestCommand>(); }

}  // namespace pbml::cli
