#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/common/command.hpp"
#include "host/engine/bots/strategy.hpp"
#include "host/engine/session/session.hpp"
#include "host/frontends/inspect/tracer.hpp"
#include "vm/options.hpp"

namespace pbml::cli {

/// The flags that say how the rules are run. Only `--option`, `--strategy` and the limits can change a result.
class PlayOptions {
 public:
  /// `--jobs` and the limits.
  void addTo(Command& command);
  /// `--option`, for a command that starts a game or gives it new rules.
  void addWorldOptionsTo(Command& command, std::string help = "Set one of the world's options");
  void addStrategiesTo(Command& command, std::string help = "How a bot plays");
  /// `--trace` and `--profile`.
  void addWatchingTo(Command& command);

  /// Also sets the process's memory limit. The caller adds the seed, the console and the observer.
  vm::GameOptions gameOptions() const;
  host::RulesOptions rulesOptions() const;
  std::vector<host::StrategyWish> strategyWishes() const;
  /// Throws `UsageError` if a wish is for someone who is not a bot among these.
  host::Strategies strategiesOf(std::span<const host::Entrant> entrants) const;
  /// Refuses a strategy for someone who is no bot, before any work is done.
  void checkStrategies(std::span<const host::Entrant> entrants) const { strategiesOf(entrants); }
  bool profiles() const { return profile_; }
  bool setsWorldOptions() const { return !worldOptions_.empty(); }
  /// Nothing without `--trace`.
  std::optional<host::TraceTopics> traceTopics() const;
  /// Throws `UsageError` at a class or step that the program lacks.
  host::TraceFilter traceFilter(const Program& program) const;
  /// The flags that give the same limits; each has a space before it.
  std::string limitFlags() const;

 private:
  bool traces() const { return trace_ || !tracedObjects_.empty() || !tracedClasses_.empty() || !tracedSteps_.empty(); }

  vm::Limits limits_;
  std::vector<std::string> worldOptions_;
  std::vector<std::string> strategies_;
  std::optional<std::string> maxMemory_;
  std::optional<int> jobs_;
  /// Found out once, before any of those threads is started.
  mutable std::optional<int> fittingJobs_;
  std::optional<std::string> trace_;
  std::vector<std::string> tracedObjects_;
  std::vector<std::string> tracedClasses_;
  std::vector<std::string> tracedSteps_;
  bool profile_ = false;
  bool noOptimize_ = false;
  bool noNative_ = false;
  std::optional<std::string> native_;
  size_t chunkSize_ = 0;
};

/// `--player` and `--bot`, which seat players in the order given.
class SeatingOptions {
 public:
  void addPlayersTo(Command& command);
  Option& addBotsTo(Command& command);

  bool empty() const { return entrants_.empty(); }
  /// Throws `UsageError` at a bad name.
  const std::vector<host::Entrant>& entrants() const;

 private:
  Option& add(Command& command, std::string flag, std::string help, bool bot);

  std::vector<std::string> unused_;
  std::vector<host::Entrant> entrants_;
};

}  // namespace pbml::cli
