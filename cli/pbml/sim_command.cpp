#include <fmt/core.h>

#include <utility>

#include <fmt/format.h>
#include <span>
#include "cli/common/console.hpp"
#include "cli/common/progress_bar.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/load_program.hpp"
#include "cli/pbml/play_options.hpp"
#include "cli/pbml/shell_word.hpp"
#include "core/io/file.hpp"
#include "core/io/new_file.hpp"
#include "core/version.hpp"
#include "host/engine/rules/words.hpp"
#include "host/frontends/sim/shard_file.hpp"
#include "host/frontends/sim/simulate.hpp"

namespace pbml::cli {
namespace {

/// The whole numbers on either side of a separator.
std::optional<std::pair<int64_t, int64_t>> parseTwoCounts(std::string_view text, std::string_view separator) {
  const size_t place = text.find(separator);
  if (place == std::string_view::npos) return std::nullopt;
  const std::optional<int64_t> first = host::parseCount(text.substr(0, place));
  const std::optional<int64_t> second = host::parseCount(text.substr(place + separator.size()));
  return first && second ? std::optional(std::pair(*first, *second)) : std::nullopt;
}

/// Each way to take one of the values, parted by commas, of each option.
std::vector<vm::OptionValues> choicesOfOptions(const vm::OptionValues& lists) {
  constexpr size_t kMostChoices = 1'000;
  std::vector<vm::OptionValues> choices(1);
  for (const auto& [name, list] : lists) {
    std::vector<vm::OptionValues> longer;
    for (const vm::OptionValues& choice : choices) {
      for (size_t start = 0; start <= list.size();) {
        const size_t end = std::min(list.find(',', start), list.size());
        longer.emplace_back(choice).emplace(name, list.substr(start, end - start));
        start = end + 1;
        if (longer.size() > kMostChoices)
          throw UsageError(fmt::format("the options make more than {} runs", kMostChoices));
      }
    }
    choices = std::move(longer);
  }
  return choices;
}

class SimCommand : public Command {
 public:
  SimCommand() : Command("sim", "Play many games between bots, and sum them up") {
    argument("WORLD", "The world's folder, or a .pbc file", world_);
    seating_.addBotsTo(*this).greedy();
    play_.addStrategiesTo(*this);
    flag("--rotate", "Move the bots up one seat from each seed to the next", rotates_);
    option("--seeds", "A..B", "Play one game for each seed from A to B, both included", seeds_);
    option("--turns", "N", "Leave a game unfinished after so many turns (default 1000)", turns_).atLeast(0);
    option("--format", "FORMAT", "How to give the results (default table)", format_).oneOf({"table", "json", "csv"});
    option("--out", "FILE", "Write the results, or the shard, to this file", out_);
    option("--shard", "I/N", "Play only part I, from 1, of N; needs --out", shard_);
    option("--merge", "FILE", "Join the shards of one run", shardFiles_).greedy();
    option("--phases-file", "FILE", "Use this in place of the world's 0.phases", phasesFile_);
    play_.addWorldOptionsTo(*this, "Set one of the world's options; WIDTH=20,40 gives results for each value");
    play_.addTo(*this);
  }

  ExitStatus run() override { return shardFiles_.empty() ? play() : merge(); }

 private:
  static constexpr int64_t kDefaultTurns = 1000;

  ExitStatus play() const {
    if (!world_) throw UsageError("name a WORLD, before any --bot, or join shards with --merge");
    const sim::Plan plan = planWithoutRules();
    const sim::Shard shard = chosenShard();
    const std::vector<vm::OptionValues> choices = choicesOfOptions(play_.rulesOptions().values);
    if (shard_ && choices.size() > 1)
      throw UsageError("a shard is of one run, so with --shard each option takes one value");
    const std::shared_ptr<const Program> program = loadProgram(*world_, phasesFile_);
    // Find out now, not after hours of play, if the results cannot be kept or an option is bad.
    if (out_) requireWritable(*out_);
    std::vector<sim::Results> runs;
    try {
      for (const vm::OptionValues& values : std::span(choices).subspan(1)) rulesWith(program, values);
      for (const vm::OptionValues& values : choices) {
        const sim::ShardFile part = playShard(*rulesWith(program, values), plan, values, shard);
        if (shard_) writeFile(*out_, sim::encodeShard(part));
        if (!shard_) runs.push_back({part.plan, part.commands, part.parts, sim::totalOf(part.plan, part.blocks)});
      }
    } catch (const vm::Fault& fault) {
      return reportFault(fault, *program);
    }
    return shard_ ? ExitStatus::Done : give(runs);
  }

  std::shared_ptr<const host::Rules> rulesWith(const std::shared_ptr<const Program>& program,
                                               const vm::OptionValues& values) const {
    host::RulesOptions options = play_.rulesOptions();
    options.values = values;
    return makeRules(program, options);
  }

  sim::ShardFile playShard(const host::Rules& rules, sim::Plan plan, const vm::OptionValues& values,
                           sim::Shard shard) const {
    host::Strategies strategies = play_.strategiesOf(seating_.entrants());
    const bool comparesStrategies = !strategies.empty();
    for (const host::Entrant& entrant : seating_.entrants()) {
      plan.bots.push_back(entrant.name);
      host::Strategy& strategy = strategies[entrant.name];
      if (strategy.kind == host::Strategy::Kind::World && !rules.hasBot()) strategy.kind = host::Strategy::Kind::Random;
      if (comparesStrategies) plan.strategies.push_back(strategy.text());
    }
    plan.rotates = rotates_ && !plan.bots.empty();
    std::vector<std::string> commands;
    do {
      commands.push_back(trialCommand(plan, std::ssize(commands)));
    } while (plan.rotates && commands.size() < plan.bots.size());
    plan.rules = sim::fingerprintOf(rules.program());
    plan.options = values;
    const int64_t games = plan.blockStart(shard.endBlock(plan)) - plan.blockStart(shard.firstBlock(plan));
    ProgressBar progress("games", static_cast<uint64_t>(games));
    return {"",
            std::string(kVersion),
            plan,
            commands,
            sim::Parts(rules.program()).all(),
            shard,
            sim::simulate(rules, plan, shard, play_.gameOptions(), [&] { progress.advance(); })};
  }

  ExitStatus merge() const {
    constexpr size_t kLargestShard = size_t{1} << 30U;
    if (world_ || !seating_.empty() || seeds_ || turns_ || shard_ || phasesFile_ || play_.setsWorldOptions() ||
        rotates_ || !play_.strategyWishes().empty()) {
      throw UsageError("--merge takes only --format and --out; the shards say what was played");
    }
    try {
      std::vector<sim::ShardFile> files;
      for (const std::string& path : shardFiles_)
        files.push_back(sim::decodeShard(path, readFile(path, kLargestShard)));
      return give(std::array{sim::mergeShards(std::move(files))});
    } catch (const sim::BadShards& error) {
      throw CommandError(ExitStatus::BadInput, error.what());
    }
  }

  ExitStatus give(std::span<const sim::Results> runs) const {
    const auto render = format_ == "json"  ? sim::resultsAsJson
                        : format_ == "csv" ? sim::resultsAsCsv
                                           : sim::resultsAsTable;
    if (out_) {
      writeFile(*out_, render(runs));
    } else {
      writeOutput(render(runs));
    }
    ExitStatus status = ExitStatus::Done;
    for (const sim::Results& results : runs) {
      writeWarnings(sim::noticesOf(results));
      if (format_ == "csv") writeMessage(sim::failuresAsText(results));
      if (results.tally.failed != 0) status = ExitStatus::RuntimeError;
    }
    return status;
  }

  sim::Plan planWithoutRules() const {
    if (!seeds_) throw UsageError("say which games to play, as in --seeds 1..1000");
    const auto seeds = parseTwoCounts(*seeds_, "..");
    if (!seeds || seeds->first > seeds->second || seeds->second == INT64_MAX) {
      throw UsageError(
          fmt::format("--seeds takes two whole numbers, the lower first, as in 1..1000; not `{}`", *seeds_));
    }
    return {"", {}, seeds->first, seeds->second, turns_.value_or(kDefaultTurns), play_.limitFlags()};
  }

  sim::Shard chosenShard() const {
    if (!shard_) return {};
    const auto part = parseTwoCounts(*shard_, "/");
    if (!part || part->first < 1 || part->first > part->second || part->second > sim::kMostShards) {
      throw UsageError(fmt::format("--shard takes I/N with I from 1 to N, as in 3/8, and N up to {}; not `{}`",
                                   sim::kMostShards, *shard_));
    }
    if (!out_) throw UsageError("--shard needs --out FILE");
    return {part->first, part->second};
  }

  static void requireWritable(const std::filesystem::path& file) {
    if (!std::filesystem::is_directory(std::filesystem::absolute(file).parent_path())) {
      throw FileError("write", file, "its folder does not exist");
    }
    // A device or a pipe is written to directly. For a file, this draft is dropped without a trace.
    if (!std::filesystem::is_other(file)) NewFile(file, {}).append("\n");
  }

  std::string trialCommand(const sim::Plan& plan, int64_t seed) const {
    std::string command = "pbml run " + shellWord(world_->string());
    if (phasesFile_) command += " --phases-file " + shellWord(phasesFile_->string());
    for (size_t seat = 0; seat < plan.bots.size(); ++seat)
      command += " --bot " + shellWord(plan.bots[plan.botAt(seat, seed)]);
    for (size_t bot = 0; bot < plan.strategies.size(); ++bot)
      command += " --strategy " + shellWord(plan.bots[bot] + '=' + plan.strategies[bot]);
    for (const auto& [name, value] : plan.options)
      command += " --option " + shellWord(fmt::format("{}={}", name, value));
    return command + plan.limits;
  }

  std::optional<std::filesystem::path> world_;
  SeatingOptions seating_;
  bool rotates_ = false;
  std::optional<std::string> seeds_;
  std::optional<int64_t> turns_;
  std::string format_ = "table";
  std::optional<std::filesystem::path> out_;
  std::optional<std::string> shard_;
  std::vector<std::string> shardFiles_;
  std::optional<std::filesystem::path> phasesFile_;
  PlayOptions play_;
};

}  // namespace

std::unique_ptr<Command> simCommand() { return std::make_unique<SimCommand>(); }

}  // namespace pbml::cli
