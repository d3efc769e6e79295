#include "host/orders/desk.hpp"

#include <algorithm>

#include "host/orders/outcome.hpp"

namespace pbml::host {

void OrderDesk::seatPlayers() {
  trays_.reserve(office_.state.seats.size());
  while (trays_.size() < office_.state.seats.size()) trays_.emplace_back(office_, trays_.size());
}

SeatId OrderDesk::seatOf(vm::Ref player) const {
  return static_cast<SeatId>(std::ranges::lower_bound(trays_, player, {}, &Tray::player) - trays_.begin());
}

void OrderDesk::open() {
  office_.errors.clear();
  office_.game.outbox().records.clear();
  inTurn_ = inTurn_ || office_.game.progress().waiting();
  if (!inTurn_) return;
  office_.names.forget();
  for (Tray& tray : trays_) tray.resume();
}

void OrderDesk::close() {
  pinReplies();
  repliesSeen_ = 0;
  for (Tray& tray : trays_) {
    if (inTurn_) {
      tray.suspend();
    } else {
      tray.endTurn();
    }
  }
  collectMail(office_.game, office_.state);
}

void OrderDesk::turnBegins() {
  inTurn_ = true;
  collectMail(office_.game, office_.state);
  office_.state.messages.clear();
  office_.names.forget();
  const bool mayWait = waits_ && office_.vocabulary.hasPriority() && office_.vocabulary.hasStepCommands() &&
                       !std::ranges::all_of(office_.state.seats, &Seat::bot);
  for (Tray& tray : trays_) tray.beginTurn(mayWait);
}

std::span<vm::Order* const> OrderDesk::orders(vm::Ref player, StepId step) { return tray(seatOf(player)).dueIn(step); }

vm::Decision OrderDesk::decide(vm::Ref holder, StepId step, bool prompted) {
  pinReplies();
  const vm::Decision decision = tray(seatOf(holder)).decide(step, prompted);
  return decision.kind == vm::Decision::Kind::Wait && !waits_ ? vm::Decision() : decision;
}

void OrderDesk::pinReplies() {
  std::vector<vm::Outbox::Reply>& replies = office_.game.outbox().replies;
  const auto pin = [&](vm::Outbox::Reply& reply) {
    OrderRecord* const record = reply.player == vm::kNull ? nullptr : tray(seatOf(reply.player)).recordOf(reply.order);
    if (record == nullptr || record->line != reply.line) return false;
    record->replies.push_back(std::move(reply.text));
    return true;
  };
  replies.erase(std::remove_if(replies.begin() + static_cast<std::ptrdiff_t>(repliesSeen_), replies.end(), pin),
                replies.end());
  repliesSeen_ = replies.size();
}

}  // namespace pbml::host
