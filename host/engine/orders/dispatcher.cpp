#include "host/engine/orders/dispatcher.hpp"

#include <algorithm>

#include "host/engine/orders/outcome.hpp"

namespace pbml::host {

void OrderDispatcher::seatPlayers() {
  players_.reserve(context_.state.seats.size());
  while (players_.size() < context_.state.seats.size()) players_.emplace_back(context_, players_.size());
}

SeatId OrderDispatcher::seatOf(vm::Ref player) const {
  return static_cast<SeatId>(std::ranges::lower_bound(players_, player, {}, &PlayerOrders::player) - players_.begin());
}

void OrderDispatcher::open(Strategist* strategist) {
  context_.strategist = strategist;
  context_.errors.clear();
  context_.game.outbox().records.clear();
  inTurn_ = inTurn_ || context_.game.progress().waiting();
  if (context_.vocabulary.countsMissedTurns()) {
    for (PlayerOrders& playerOrders : players_) playerOrders.countMissedTurn(!inTurn_);
  }
  if (!inTurn_) return;
  context_.names.forget();
  for (PlayerOrders& playerOrders : players_) playerOrders.resume();
}

void OrderDispatcher::close() {
  pinReplies();
  context_.names.forget();
  repliesSeen_ = 0;
  for (PlayerOrders& playerOrders : players_) {
    if (inTurn_) {
      playerOrders.suspend();
    } else {
      playerOrders.endTurn();
    }
  }
  collectMail(context_.game, context_.state);
}

void OrderDispatcher::turnBegins() {
  inTurn_ = true;
  collectMail(context_.game, context_.state);
  context_.state.messages.clear();
  context_.names.forget();
  const bool mayWait = waits_ && (context_.vocabulary.hasPriority() || context_.vocabulary.hasQuestions()) &&
                       context_.vocabulary.hasStepCommands() && !std::ranges::all_of(context_.state.seats, &Seat::bot);
  for (PlayerOrders& playerOrders : players_) playerOrders.beginTurn(mayWait);
}

std::span<vm::Order* const> OrderDispatcher::orders(vm::Ref player, StepId step) {
  return ordersOf(seatOf(player)).dueIn(step);
}

vm::Decision OrderDispatcher::decide(vm::Ref holder, StepId step, bool prompted) {
  pinReplies();
  const vm::Decision decision = ordersOf(seatOf(holder)).decide(step, prompted);
  return decision.kind == vm::Decision::Kind::Wait && !waits_ ? vm::Decision() : decision;
}

vm::Decision OrderDispatcher::answer(const vm::Question& question) {
  pinReplies();
  const SeatId seat = seatOf(question.player());
  answering_.insert(seat);
  const vm::Decision decision = ordersOf(seat).answer(question);
  return decision.kind == vm::Decision::Kind::Wait && !waits_ ? vm::Decision() : decision;
}

void OrderDispatcher::answersRan() {
  pinReplies();
  for (const SeatId seat : std::exchange(answering_, {})) ordersOf(seat).answerRan();
}

void OrderDispatcher::pinReplies() {
  std::vector<vm::Outbox::Reply>& replies = context_.game.outbox().replies;
  const auto pin = [&](vm::Outbox::Reply& reply) {
    OrderRecord* const record =
        reply.player == vm::kNull ? nullptr : ordersOf(seatOf(reply.player)).recordOf(reply.order);
    if (record == nullptr || record->lineForRules() != reply.line) return false;
    record->replies.push_back(std::move(reply.text));
    return true;
  };
  replies.erase(std::remove_if(replies.begin() + static_cast<std::ptrdiff_t>(repliesSeen_), replies.end(), pin),
                replies.end());
  repliesSeen_ = replies.size();
}

}  // namespace pbml::host
