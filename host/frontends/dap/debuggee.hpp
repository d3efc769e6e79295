#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "compiler/input/debugging.hpp"
#include "compiler/input/world_files.hpp"
#include "host/engine/bots/strategy.hpp"
#include "host/engine/orders/strategist.hpp"
#include "host/engine/session/session.hpp"
#include "vm/observer.hpp"

namespace pbml::dap {

/// The client is told its text, and the adapter goes on.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using Sheets = std::map<host::SeatId, host::OrderSheet>;

/// The arguments of `launch`; docs/debugging.md explains them.
struct Launch {
  std::filesystem::path program;
  std::vector<host::Entrant> entrants = {};
  std::vector<host::StrategyWish> strategies = {};
  vm::OptionValues options = {};
  std::optional<std::string> seed = {};
  std::optional<std::string> test = {};
  int64_t turns = 1;
  /// For the coming turn of a world. May be unset.
  std::function<Sheets(const host::Session&)> readOrders = {};
};

/// What is debugged, as a series of scenes: a set-up, a turn or a test. The present scene can be played any number of
/// times, always alike, so the debugger never needs to keep a game stopped.
class Debuggee {
 public:
  /// Throws `Refusal`, and what reading a world or a stored game throws.
  Debuggee(Launch launch, host::RulesOptions rules, const vm::GameOptions& options);

  /// With those probes compiled in. Throws `Refusal`.
  std::shared_ptr<const host::Rules> rulesWith(const Debugging& debugging);
  /// Those without probes.
  const host::Rules& rules() const { return *rules_; }
  bool isTest() const { return test_.has_value(); }
  bool isStoredGame() const { return isStoredGame_; }

  /// An empty session to play the scene in.
  std::unique_ptr<host::Session> stage(const host::Rules& rules, vm::Observer& observer, vm::Console& console) const;
  /// Gives the error that ended it, if any.
  std::optional<Diagnostic> play(host::Session& session);
  /// Goes on from a session that has played the scene to its end. False if no scene follows.
  bool advance(const host::Session& session);

 private:
  class Bots;

  void openGame();
  void chooseTest(const std::string& name);

  Launch launch_;
  host::RulesOptions rulesOptions_;
  vm::GameOptions options_;
  WorldFiles files_;
  bool isStoredGame_ = false;
  std::shared_ptr<const host::Rules> rules_;
  host::Strategies strategies_;
  std::optional<size_t> test_;
  /// Empty for a set-up or a test.
  std::string snapshot_;
  Sheets sheets_;
  /// What the built-in bots have chosen in this scene, so that none need search again.
  std::vector<std::optional<std::vector<std::string>>> choices_;
  int64_t turnsBegun_ = 0;
};

}  // namespace pbml::dap
