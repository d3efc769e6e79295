#pragma once

#include <functional>
#include <memory>
#include <span>

#include "host/engine/bots/bots.hpp"
#include "host/engine/session/session.hpp"
#include "host/storage/database.hpp"
#include "host/storage/errors.hpp"
#include "vm/value/fault.hpp"

namespace pbml::storage {

/// How the caller wants games run.
struct PlaySettings {
  host::RulesOptions rules = {};
  /// Asked for each game that is put in memory. The seed is always the stored one.
  std::function<vm::GameOptions(const host::Rules&)> gameOptions = {};
  /// Then called with that game, before it runs any code.
  std::function<void(const vm::Game&)> watch = {};
  /// Threads for the reports and the bots.
  int jobs = 1;
  /// They come before those that the game keeps.
  std::vector<host::StrategyWish> strategies = {};
};

/// What the built-in bots have done in a run.
struct BotsRun {
  host::Transcript transcript;
  host::BotNotices notices;
};

host::Transcript transcriptAmong(std::span<const StoredOrders> used);

/// The setting that holds a bot's strategy.
inline std::string settingOfStrategy(const std::string& bot) { return "strategy of " + bot; }

/// A game in memory, which keeps its rules alive.
class Position {
 public:
  /// Empty, like a new session. `limits` stand in for those of the settings.
  Position(std::shared_ptr<const host::Rules> rules, const PlaySettings& settings, const vm::Seed& seed,
           const std::optional<vm::Limits>& limits = {});

  host::Session& session() { return session_; }
  const vm::Limits& limits() const { return options_.limits; }

  /// Calls `work(session)`, and turns a run-time error into a `RulesFailure`, which can outlive the rules.
  template <typename Work>
  decltype(auto) with(Work&& work) {
    try {
      return work(session_);
    } catch (const vm::Fault& fault) {
      throw RulesFailure(RulesFailure::Stage::Running, {fault.diagnostic()}, rules_->program().sources);
    }
  }

 private:
  std::shared_ptr<const host::Rules> rules_;
  vm::GameOptions options_;
  host::Session session_;
};

/// Puts any moment of a stored game in memory. It changes nothing in the database.
class History {
 public:
  History(const Database& database, PlaySettings settings) : database_(database), settings_(std::move(settings)) {}

  /// Compiles a stored version of the rules; the latest that was asked for is kept.
  std::shared_ptr<const host::Rules> rules(int64_t id);
  /// Spares `rules` the compiling of a version that the caller has compiled.
  void adopt(int64_t id, std::shared_ptr<const host::Rules> compiled);
  /// An empty position with the game's seed.
  std::unique_ptr<Position> begin(std::shared_ptr<const host::Rules> rules) const;
  /// The game as the entry left it.
  std::unique_ptr<Position> after(const Entry& entry);

  /// The position on which the entry's command worked, with the limits that it had; empty for `new` and `upgrade`.
  std::unique_ptr<Position> before(const Entry& entry);
  /// Does to that position what the command did, for whatever observer the settings gave it. A correction by `load`
  /// cannot be done again.
  void reenact(const Entry& entry, Position& position) const;

  /// Calls `work` that many times, on several threads if there is enough of it.
  void forEachOf(size_t count, const std::function<void()>& work) const;

  /// Hands in stored orders, and runs a turn or the rest of one.
  BotsRun runTurn(Position& position, std::span<const StoredOrders> orders) const;
  /// The same with the lines that built-in bots gave then, which are among these.
  void runAsRecorded(Position& position, std::span<const StoredOrders> used) const;
  void runTurn(Position& position, std::span<const StoredOrders> orders, host::Strategist& strategist) const;
  /// Of the present bots. Throws `NotFound` if the settings name another.
  host::Strategies strategies() const;
  /// Throws that at once, and not when a turn first runs.
  void checkStrategies() const { strategies(); }

 private:
  void restore(const Entry& entry, Position& position) const;

  const Database& database_;
  PlaySettings settings_;
  uint64_t fingerprintOfCompiled_ = 0;
  std::shared_ptr<const host::Rules> compiled_;
};

}  // namespace pbml::storage
