#include "cli/pbml/play_options.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

#include <fmt/format.h>
#include "core/text/nearest_name.hpp"
#include "host/engine/rules/words.hpp"
#include "vm/large_stack_thread.hpp"
#include "vm/value/memory.hpp"

namespace pbml::cli {
namespace {

struct LimitFlag {
  const char* name;
  const char* help;
  int64_t vm::Limits::*limit;
  int64_t most = INT64_MAX / 2;
};

constexpr std::array<LimitFlag, 5> kLimitFlags = {{
    {"--max-depth", "The deepest nesting of calls", &vm::Limits::callDepth, vm::kMaxCallDepth},
    {"--max-rounds", "The most rounds in a phase", &vm::Limits::rounds},
    {"--max-waves", "The most waves in a settling", &vm::Limits::waves},
    {"--max-priority-orders", "The most accepted orders in a priority step", &vm::Limits::priorityOrders},
    {"--max-steps", "The most loop passes and calls for one actor", &vm::Limits::steps},
}};

/// A batch system may allow a process only some of the machine's cores.
int availableCores() {
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

size_t parseMemorySize(const std::string& text) {
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::optional<int64_t> count = host::parseCount(std::string_view(text).substr(0, digits));
  const std::string unit = keyOf(text.substr(digits));
  const size_t scale = std::string_view("kmgt").find(unit.empty() ? 'm' : unit.front());
  const bool wellFormed =
      scale != std::string_view::npos && (unit.size() < 2 || unit.substr(1) == "b" || unit.substr(1) == "ib");
  const size_t shift = wellFormed ? 10 * (scale + 1) : 0;
  if (!wellFormed || count.value_or(0) == 0 || *count > (INT64_MAX >> shift)) {
    throw UsageError(fmt::format("--max-memory takes a size such as 512M or 8G, not `{}`", text));
  }
  return static_cast<size_t>(*count) << shift;
}

}  // namespace

void PlayOptions::addTo(Command& command) {
  constexpr int kMostJobs = 1024;
  command.option("--jobs", "N", "Threads to use (default: all cores); the result never depends on it", jobs_)
      .between(1, kMostJobs);
  for (const LimitFlag& flag : kLimitFlags) {
    command.option(flag.name, "N", fmt::format("{} (default {})", flag.help, limits_.*flag.limit), limits_.*flag.limit)
        .between(1, flag.most);
  }
  command.option("--max-memory", "SIZE", "The most memory for games, such as 512M (default 4G)", maxMemory_);
  command.flag("--no-native", "Interpret everything, and make no machine code", noNative_);
  command.option("--native", "WHAT", "Compile this at once, to test the VM", native_).oneOf({"all", "loops"}).hidden();
  command.flag("--no-optimize", "Run the bytecode as it is, to test the VM", noOptimize_).hidden();
  command.option("--chunk-size", "N", "Share out every wave in chunks of N actors, to test the VM", chunkSize_)
      .hidden();
}

void PlayOptions::addWorldOptionsTo(Command& command, std::string help) {
  command.option("--option", "NAME=VALUE", std::move(help), worldOptions_);
}

host::RulesOptions PlayOptions::rulesOptions() const {
  host::RulesOptions options{!noOptimize_, traces(), limits_};
  if (native_) options.compiling = native_ == "all" ? vm::Compiling::Everything : vm::Compiling::EveryLoop;
  if (noNative_) options.compiling = vm::Compiling::Nothing;
  for (const std::string& setting : worldOptions_) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos)
      throw UsageError(fmt::format("--option takes NAME=VALUE, as in WIDTH=84, not {}", host::echo(setting)));
    if (!options.values.emplace(setting.substr(0, equals), setting.substr(equals + 1)).second)
      throw UsageError(fmt::format("--option {} is given twice", host::echo(setting.substr(0, equals))));
  }
  return options;
}

void PlayOptions::addStrategiesTo(Command& command, std::string help) {
  command.option("--strategy", "[NAME=]HOW", std::move(help) + ": random, search, search:PLAYOUTS or world",
                 strategies_);
}

std::vector<host::StrategyWish> PlayOptions::strategyWishes() const {
  std::vector<host::StrategyWish> wishes;
  for (const std::string& text : strategies_) {
    const size_t start = text.rfind('=') + 1;
    const std::optional<host::Strategy> strategy = host::Strategy::parse(std::string_view(text).substr(start));
    if (!strategy)
      throw UsageError(
          fmt::format("--strategy takes [BOT=]STRATEGY, as in bob=search:1000; {}", host::Strategy::faultOf(text)));
    wishes.push_back({text.substr(0, std::max<size_t>(start, 1) - 1), *strategy});
  }
  return wishes;
}

host::Strategies PlayOptions::strategiesOf(std::span<const host::Entrant> entrants) const {
  host::Strategies strategies;
  if (const std::string fault = host::grantWishes(strategyWishes(), host::botsAmong(entrants), strategies);
      !fault.empty())
    throw UsageError(fault);
  return strategies;
}

void PlayOptions::addWatchingTo(Command& command) {
  command
      .option("--trace", "TOPICS", "Show what happens: any of writes,votes,events,effects,states (default: all)",
              trace_)
      .whenBare("all");
  command.option("--trace-object", "NAME", "Trace only what this object, by name or id, does or undergoes",
                 tracedObjects_);
  command.option("--trace-class", "NAME", "The same for all objects of a class or behavior", tracedClasses_);
  command.option("--trace-step", "NAME", "Trace only this step or phase", tracedSteps_);
  command.flag("--profile", "Show where the time goes", profile_);
}

vm::GameOptions PlayOptions::gameOptions() const {
  if (maxMemory_) vm::memory::setLimit(parseMemorySize(*maxMemory_));
  vm::GameOptions options;
  options.limits = limits_;
  if (!fittingJobs_) fittingJobs_ = vm::threadsThatFit(jobs_.value_or(availableCores()));
  options.jobs = *fittingJobs_;
  options.chunkSize = chunkSize_;
  options.profile = profile_;
  return options;
}

std::optional<host::TraceTopics> PlayOptions::traceTopics() const {
  using Topics = host::TraceTopics;
  constexpr std::array<std::string_view, 5> kNames = {"writes", "votes", "events", "effects", "states"};
  constexpr std::array kTopics = {&Topics::writes, &Topics::votes, &Topics::events, &Topics::effects, &Topics::states};
  if (!traces()) return std::nullopt;
  if (!trace_ || *trace_ == "all" || trace_->empty()) return Topics{true, true, true, true, true};
  Topics topics;
  for (host::Words words(*trace_); !words.done();) {
    const std::string_view word = words.nextBare();
    const auto* const name = std::ranges::find(kNames, word);
    if (name == kNames.end()) {
      throw UsageError(fmt::format("--trace takes writes, votes, events, effects and states, not `{}`{}", word,
                                   host::suggestion(nearestName(word, kNames))));
    }
    topics.*kTopics[static_cast<size_t>(name - kNames.begin())] = true;
  }
  return topics;
}

host::TraceFilter PlayOptions::traceFilter(const Program& program) const {
  host::TraceFilter filter;
  for (const std::string& name : tracedObjects_) filter.objects.push_back(keyOf(name.substr(name.find('#') + 1)));
  host::WordList types;
  for (const ObjectType& type : program.objectTypes) types.add(type.name);
  for (const std::string& name : tracedClasses_) {
    const std::optional<size_t> type = types.find(name);
    if (!type)
      throw UsageError(
          fmt::format("there is no class {}{}", host::echo(name), host::suggestion(nearestName(name, types.words()))));
    filter.types.push_back(static_cast<ObjectTypeId>(*type));
  }
  const host::Vocabulary vocabulary(program);
  for (const std::string& name : tracedSteps_) {
    const host::StepRange* steps = vocabulary.findSteps(name);
    if (steps == nullptr)
      throw UsageError(fmt::format("there is no step {}{}", host::echo(name),
                                   host::suggestion(nearestName(name, vocabulary.stepNames().words()))));
    for (StepId step = steps->first; step < steps->end; ++step) filter.steps.push_back(step);
  }
  return filter;
}

std::string PlayOptions::limitFlags() const {
  std::string flags = maxMemory_ ? fmt::format(" --max-memory {}K", parseMemorySize(*maxMemory_) >> 10U) : "";
  for (const LimitFlag& flag : kLimitFlags) {
    if (limits_.*flag.limit != vm::Limits().*flag.limit) flags += fmt::format(" {} {}", flag.name, limits_.*flag.limit);
  }
  return flags;
}

void SeatingOptions::addPlayersTo(Command& command) { add(command, "--player", "Seat a player", false); }

Option& SeatingOptions::addBotsTo(Command& command) {
  return add(command, "--bot", "Seat a player for whom the computer plays", true);
}

Option& SeatingOptions::add(Command& command, std::string flag, std::string help, bool bot) {
  Option& option = command.option(std::move(flag), "NAME", std::move(help), unused_);
  option.store = [this, bot](const Option&, const std::string& name) { entrants_.push_back({name, bot}); };
  return option;
}

const std::vector<host::Entrant>& SeatingOptions::entrants() const {
  if (const std::string fault = host::faultOfEntrants(entrants_); !fault.empty()) throw UsageError(fault);
  return entrants_;
}

}  // namespace pbml::cli
