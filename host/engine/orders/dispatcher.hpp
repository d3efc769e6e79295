#pragma once

#include <span>
#include <vector>

#include <set>
#include "host/engine/orders/player_orders.hpp"
#include "vm/schedule/order.hpp"

namespace pbml::host {

/// Gives the VM the orders of all players.
class OrderDispatcher : public vm::OrderSource {
 public:
  OrderDispatcher(vm::Game& game, const Rules& rules, SessionState& state, Memories& memories)
      : context_(game, rules, state, memories) {}

  /// Starts keeping the orders of each seat that is new.
  void seatPlayers();
  PlayerOrders& ordersOf(SeatId seat) { return players_[seat]; }
  SeatId seatOf(vm::Ref player) const;
  /// From now on, a player who must act and has no order left passes, or has their answer drawn.
  void neverWait() { waits_ = false; }

  /// To be called before and after the VM runs a turn or a part of one.
  void open(Strategist* strategist);
  void close();
  const std::vector<OrderError>& errors() const { return context_.errors; }

  void turnBegins() override;
  std::span<vm::Order* const> orders(vm::Ref player, StepId step) override;
  vm::Decision decide(vm::Ref holder, StepId step, bool prompted) override;
  vm::Decision answer(const vm::Question& question) override;
  void answersRan() override;
  void turnEnds() override { inTurn_ = false; }

 private:
  /// Gives orders the replies that they made as they ran, while it can still be told which order that was.
  void pinReplies();

  OrderContext context_;
  std::vector<PlayerOrders> players_;
  /// Those who have been asked a question since answers last ran.
  std::set<SeatId> answering_;
  bool waits_ = true;
  bool inTurn_ = false;
  /// How many of the outbox's replies `pinReplies` has been through.
  size_t repliesSeen_ = 0;
};

}  // namespace pbml::host
