#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/common/command.hpp"
#include "host/engine/session/session.hpp"
#include "host/frontends/inspect/tracer.hpp"
#include "vm/options.hpp"

namespace pbml::cli {

/// The flags that say how the rules are run. None of them changes a result, except `--option` or by a limit.
class PlayOptions {
 public:
  /// `--jobs` and the limits.
  void addTo(Command& command);
  /// `--option`, for a command that starts a game or gives it new rules.
  void addWorldOptionsTo(Command& command, std::string help = "Set one of the world's options");
  /// `--trace` and `--profile`.
  void addWatchingTo(Command& command);

  /// Also sets the process's memory limit. The caller adds the seed, the console and the observer.
  vm::GameOptions gameOptions() const;
  host::RulesOptions rulesOptions() const;
  bool profiles() const { return profile_; }
  bool setsWorldOptions() const { return !worldOptions_.empty(); }
  /// Nothing without `--trace`.
  std::optional<host::TraceTopics> traceTopics() const;
  /// The flags that give the same limits; each has a space before it.
  std::string limitFlags() const;

 private:
  vm::Limits limits_;
  std::vector<std::string> worldOptions_;
  std::optional<std::string> maxMemory_;
  std::optional<int> jobs_;
  /// Found out once, before any of those threads is started.
  mutable std::optional<int> fittingJobs_;
  std::optional<std::string> trace_;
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
  /// Throws `UsageError` at a bad name, or a bot in a world that has none.
  const std::vector<host::Entrant>& entrants(const host::Rules& rules) const;

 private:
  Option& add(Command& command, std::string flag, std::string help, bool bot);

  std::vector<std::string> unused_;
  std::vector<host::Entrant> entrants_;
};

}  // namespace pbml::cli
