#pragma once

#include <span>
#include <string>

#include "vm/choices/domain.hpp"
#include "vm/schedule/order_runner.hpp"
#include "vm/schedule/settler.hpp"

namespace pbml::vm {

/// When an order would run, as the library's `Game` functions tell it.
struct Moment {
  int64_t turn = 0;
  StepId step = kNone;
  int64_t round = 0;
  Ref activePlayer = kNull;
  /// Null unless it is an order that is given while holding priority.
  Ref priorityHolder = kNull;
};

/// Asks a settled game what would come of a player's orders at some moment. No observer hears of it, and the dice are
/// not those of the turn. A run-time error in a guard or domain is a `Fault`, which does the game no harm.
class Trials {
 public:
  Trials(GameState& state, Wave& wave, Settler& settler)
      : state_(state), wave_(wave), settler_(settler), orders_(state, wave, nullptr) {}

  /// Whether the subject is the player's, the command's state is active, and its guard holds.
  bool allows(const Moment& moment, Ref player, Ref subject, const Command& command);
  /// See `Terms::findDomain`.
  void findDomain(const Moment& moment, Ref subject, const Command& command, std::span<const Value> earlier,
                  Domain& domain);
  /// See `vm::keepNameable`. The domain may be that of a copy of this game.
  void keepNameable(Ref player, const Command& command, const Parameter& parameter, Domain& domain);
  /// See `vm::labelOf`.
  std::string labelOf(Ref player, TypeId type, Slot value);
  /// Sets the order's verdict, and keeps nothing else. Only a `preview` command's body can refuse it.
  void tryOrder(const Moment& moment, Ref player, Order& order);

  /// Whether a derived state depends on the turn, the step or the like, and so may differ at another moment.
  bool statesFollowTheClock() const;
  /// Tells the host of an error in a guard or domain, once for each place.
  void warn(const Fault& fault) { state_.warn(fault.diagnostic()); }

  // These are for a copy, which is then fit for nothing but trials.

  /// Runs an order, whose writes later trials see as `pending`. It must stay where it is until the commit.
  void keepOrder(const Moment& moment, Ref player, Order& order);
  /// Commits the orders that have been kept, but runs no handler, listener or block.
  void commit(const Moment& moment);
  /// Drops the orders that are kept, so that the copy can be made afresh by `Game::copyFrom`.
  void dropOrders();

 private:
  class TravelTo;

  void run(const Moment& moment, Ref player, Order& order, OrderRunner::Keeping keeping);

  GameState& state_;
  Wave& wave_;
  Settler& settler_;
  OrderRunner orders_;
  bool hasKeptOrders_ = false;
};

}  // namespace pbml::vm
