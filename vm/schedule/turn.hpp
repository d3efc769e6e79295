#pragma once

#include <span>
#include "vm/schedule/asker.hpp"
#include "vm/schedule/order_runner.hpp"
#include "vm/schedule/settler.hpp"

namespace pbml::vm {

struct TurnLinks {
  GameState& state_;
  Progress& progress_;
  Votes& votes_;
  Wave& wave_;
  Settler& settler_;
  OrderRunner& orders_;
  Asker& asker_;
};

/// The schedule: phases, their rounds and steps, and priority. Where it stands is all in `Progress`, so a game that
/// waits can be saved and go on from there.
class Turn : NotCopied<TurnLinks> {
 public:
  Turn(GameState& state, Votes& votes, Wave& wave, Settler& settler, OrderRunner& orders, Asker& asker)
      : NotCopied(state, state.progress, votes, wave, settler, orders, asker) {}

  /// False if the game waits, or has come to `stopBefore`, which is for tests.
  bool run(OrderSource& orderSource, StepId stopBefore);
  /// For tests.
  void runOnePhase(PhaseId phase, OrderSource& orderSource);
  /// Leaves the game between phases.
  void comeToRest();
  /// Whether a turn has begun and has not ended.
  bool isOpen() const { return turnIsOpen_ || progress_.waiting(); }

 private:
  void beginTurn(OrderSource& orderSource);
  /// False if the phase is skipped.
  bool beginPhase(PhaseId phase, OrderSource& orderSource);
  void beginRound();
  /// From the present step on. These three give false if the game waits.
  bool finishPhase(OrderSource& orderSource);
  bool passPriority(OrderSource& orderSource);
  bool askQuestions(OrderSource& orderSource);
  void runStep(OrderSource& orderSource);
  /// Runs the gathered orders and these handlers, and commits. Gives false if there was nothing to commit.
  bool runWave(std::span<const HandlerPlan* const> handlers, bool needsAcceptedOrder);
  void provokeOthers();
  Fault endlessPriority() const;
  Fault endlessQuestions() const;
  Fault endlessRounds();

  bool turnIsOpen_ = false;
  StepId stopBefore_ = kNone;
  /// The turn has stopped just before its present step.
  bool isPaused_ = false;
  std::vector<std::span<const Ref>> rosters_;
};

}  // namespace pbml::vm
