#include "vm/schedule/trials.hpp"

#include <algorithm>
#include <utility>

#include "vm/choices/appearance.hpp"
#include "vm/choices/terms.hpp"
#include "vm/schedule/seating.hpp"

namespace pbml::vm {

/// While it lives, the game's clock shows another moment and nobody watches.
class Trials::TravelTo {
 public:
  TravelTo(GameState& state, const Moment& moment)
      : state_(state), other_(moment), observer_(std::exchange(state.options.observer, nullptr)) {
    swap();
  }
  TravelTo(const TravelTo&) = delete;
  TravelTo& operator=(const TravelTo&) = delete;
  ~TravelTo() {
    swap();
    state_.options.observer = observer_;
  }

 private:
  void swap() {
    Progress& progress = state_.progress;
    std::swap(progress.turn, other_.turn);
    std::swap(progress.step, other_.step);
    std::swap(progress.round, other_.round);
    std::swap(progress.activePlayer, other_.activePlayer);
    std::swap(progress.priorityHolder, other_.priorityHolder);
    // Under the game's own seed, a trial would show the player the very dice of the turn.
    state_.options.seed.front() ^= 1U;
  }

  GameState& state_;
  Moment other_;
  Observer* observer_;
};

bool Trials::allows(const Moment& moment, Ref player, Ref subject, const Command& command) {
  if (obstacleTo(state_.world, player, subject, command) != Verdict::Waiting) return false;
  if (command.guard == kNone) return true;
  const TravelTo travel(state_, moment);
  Machine& machine = wave_.machine();
  return machine.withCalls([&] { return Terms(machine, subject, command).guardHolds({}); });
}

void Trials::findDomain(const Moment& moment, Ref subject, const Command& command, std::span<const Value> earlier,
                        Domain& domain) {
  const TravelTo travel(state_, moment);
  Machine& machine = wave_.machine();
  machine.withCalls([&] { Terms(machine, subject, command).findDomain(earlier, domain); });
}

void Trials::keepNameable(Ref player, const Command& command, const Parameter& parameter, Domain& domain) {
  Machine& machine = wave_.machine();
  machine.withCalls([&] { vm::keepNameable(machine, player, command, parameter, domain); });
}

std::string Trials::labelOf(Ref player, TypeId type, Slot value) {
  Machine& machine = wave_.machine();
  return machine.withCalls([&] { return vm::labelOf(machine, player, type, value); });
}

bool Trials::statesFollowTheClock() const {
  const Linked& linked = state_.linked;
  return std::ranges::any_of(linked.clocks, [&](ColumnId clock) { return !linked.columns[clock].watchers.empty(); });
}

void Trials::tryOrder(const Moment& moment, Ref player, Order& order) {
  run(moment, player, order, OrderRunner::Keeping::Nothing);
}

void Trials::keepOrder(const Moment& moment, Ref player, Order& order) {
  run(moment, player, order, OrderRunner::Keeping::Writes);
}

void Trials::run(const Moment& moment, Ref player, Order& order, OrderRunner::Keeping keeping) {
  const TravelTo travel(state_, moment);
  if (!hasKeptOrders_) {
    const bool isOfStep = moment.priorityHolder == kNull && !order.readings.front().command->isQuestion();
    wave_.begin();
    orders_.beginRehearsal(isOfStep ? moment.step : kNone, player);
  }
  wave_.abandonIfThrows([&] { orders_.rehearse(order, keeping); });
  hasKeptOrders_ = hasKeptOrders_ || keeping == OrderRunner::Keeping::Writes;
  if (!hasKeptOrders_) wave_.end();
}

void Trials::dropOrders() {
  if (!std::exchange(hasKeptOrders_, false)) return;
  wave_.end();
  orders_.undoWave();
}

void Trials::commit(const Moment& moment) {
  const TravelTo travel(state_, moment);
  if (!std::exchange(hasKeptOrders_, false)) orders_.beginRehearsal(kNone, playersIn(state_).front());
  wave_.end();
  while (std::optional<CommitFailure> failure = settler_.tryCommit(true)) {
    if (!orders_.hasSuspects(*failure)) throw Fault(std::move(failure->fault));
    orders_.undoWave();
    orders_.rejectCulprit(*failure, [] { return true; });
    wave_.begin();
    wave_.abandonIfThrows([&] { orders_.run(); });
    wave_.end();
  }
}

}  // namespace pbml::vm
