#include <fmt/core.h>

#include <fmt/format.h>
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
    play_.addWorldOptionsTo(*this);
    play_.addWatchingTo(*this);
    play_.addTo(*this);
  }

  ExitStatus run() override {
    const std::shared_ptr<const Program> program = loadProgram(world_, phasesFile_);
    try {
      return runTests(program);
    } catch (const vm::Fault& fault) {
      return reportFault(fault, *program);
    }
  }

 private:
  ExitStatus runTests(const std::shared_ptr<const Program>& program) const {
    const std::shared_ptr<const host::Rules> usual = makeRules(program, play_.rulesOptions());
    size_t passed = 0;
    size_t failed = 0;
    for (const Test& test : program->tests) {
      if (foldCase(test.name).find(foldCase(filter_)) == std::string::npos) continue;
      const std::shared_ptr<const host::Rules> rules = test.options.empty() ? usual : rulesFor(test, program, *usual);
      ++(rules && passes(*rules, test) ? passed : failed);
    }
    if (passed + failed == 0 && !filter_.empty()) throw UsageError(fmt::format("no test's name holds `{}`", filter_));
    writeOutput(fmt::format("{} passed, {} failed\n", passed, failed));
    return failed == 0 ? ExitStatus::Done : ExitStatus::BadInput;
  }

  /// Null if the test's options do not fit.
  std::shared_ptr<const host::Rules> rulesFor(const Test& test, const std::shared_ptr<const Program>& program,
                                              const host::Rules& usual) const {
    host::RulesOptions options = play_.rulesOptions();
    for (auto& [name, value] : host::optionsOf(test, usual.image())) options.values[name] = std::move(value);
    try {
      return std::make_shared<const host::Rules>(program, options);
    } catch (const vm::BadOption& bad) {
      writeOutput(fmt::format("FAIL  {}\n", escapeForTerminal(test.name)));
      writeDiagnostics(std::array{Diagnostic{Code::Assertion, program->functions[test.function].span, bad.what()}},
                       program->sources);
      return nullptr;
    }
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
