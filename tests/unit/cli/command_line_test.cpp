#include "cli/common/command_line.hpp"

#include <gmock/gmock.h>

#include <filesystem>

#include "cli/common/help.hpp"
#include "cli/common/progress_bar.hpp"

namespace pbml::cli {
namespace {

using testing::ElementsAre;

struct SampleCommand : Command {
  SampleCommand() : Command("run", "Run a world") {
    argument("WORLD", "Its folder", world).required();
    option("--turns", "N", "How many", turns).between(0, 100).alias("-t");
    option("--seed", "S", "The seed", seed);
    option("--player", "NAME", "A player", players);
    option("--merge", "FILE", "Parts", parts).greedy().hidden();
    option("--format", "FORMAT", "How to write", format).oneOf({"text", "json"});
    option("--trace", "KINDS", "What to trace", trace).whenBare("all");
    flag("--dump", "Write the state", dump);
  }
  ExitStatus run() override { return ExitStatus::Done; }

  std::filesystem::path world;
  int turns = 1;
  std::optional<uint64_t> seed;
  std::vector<std::string> players;
  std::vector<std::string> parts;
  std::string format;
  std::optional<std::string> trace;
  bool dump = false;
};

std::unique_ptr<Command> sampleCommand() { return std::make_unique<SampleCommand>(); }

class CommandLine : public testing::Test {
 protected:
  const SampleCommand& parse(const std::vector<std::string>& arguments) {
    return dynamic_cast<SampleCommand&>(*parseCommandLine(application, arguments));
  }

  void expectRefused(const std::vector<std::string>& arguments, const std::string& message) {
    EXPECT_THAT([&] { parse(arguments); }, testing::ThrowsMessage<UsageError>(testing::StartsWith(message)));
  }

  Application application{"game", "Plays", {sampleCommand}};
};

TEST_F(CommandLine, KeepsDefaults) {
  const SampleCommand& command = parse({"run", "w"});
  EXPECT_EQ(command.turns, 1);
  EXPECT_FALSE(command.seed || command.trace || command.dump);
}

TEST_F(CommandLine, FillsEachKindOfVariable) {
  const SampleCommand& command = parse({"run", "--player", "a", "--trace", "w", "--player=[b,c]", "-t", "010", "--seed",
                                        "18446744073709551615", "--dump", "--merge", "x", "y"});
  EXPECT_EQ(command.world, "w");
  EXPECT_THAT(command.players, ElementsAre("a", "[b,c]"));
  EXPECT_THAT(command.parts, ElementsAre("x", "y"));
  EXPECT_EQ(command.turns, 10);
  EXPECT_EQ(command.seed, UINT64_MAX);
  EXPECT_EQ(command.trace, "all");
  EXPECT_TRUE(command.dump);
}

TEST_F(CommandLine, TakesAFlagsValueAndTheLastOfTwoOptions) {
  const SampleCommand& command = parse({"run", "--trace=votes,events", "--turns", "2", "--turns=3", "--", "-w"});
  EXPECT_EQ(command.trace, "votes,events");
  EXPECT_EQ(command.turns, 3);
  EXPECT_EQ(command.world, "-w");
}

TEST_F(CommandLine, SaysWhatIsWrong) {
  expectRefused({"rnu"}, "there is no command `rnu`; did you mean `run`?");
  expectRefused({"run"}, "WORLD is missing\nUsage: game run WORLD [OPTIONS]");
  expectRefused({"run", "w", "x"}, "`x` is one argument too many");
  expectRefused({"run", "w", "--turn=2"}, "there is no option `--turn`; did you mean `--turns`?");
  expectRefused({"run", "w", "--turns"}, "--turns");
  expectRefused({"run", "w", "--dump=no"}, "dump");
  expectRefused({"run", "w", "--format", "xml"}, "--format takes one of text, json, not `xml`");
  expectRefused({"run", "w", "--seed", "-1"}, "--seed takes a whole number from 0 to");
  for (const char* turns : {"101", "-1", "2x", "1.5", "", "99999999999999999999"}) {
    expectRefused({"run", "w", "--turns", turns}, "--turns takes a whole number from 0 to 100");
  }
}

TEST_F(CommandLine, DerivesTheHelp) {
  EXPECT_EQ(commandHelp(application, *application.commands[0]), R"(Run a world

Usage: game run WORLD [OPTIONS]

Arguments:
  WORLD  Its folder

Options:
  -t, --turns N               How many
  --seed S                    The seed
  --player NAME (repeatable)  A player
  --format text|json          How to write
  --trace[=KINDS]             What to trace
  --dump                      Write the state
)");
}

TEST(Progress, FillsInProportion) {
  EXPECT_EQ(formatProgress(25, 100, "turns"), "[######------------------] 25/100 turns");
  EXPECT_EQ(formatProgress(0, 0, "games"), "[########################] 0/0 games");
}

}  // namespace
}  // namespace pbml::cli
