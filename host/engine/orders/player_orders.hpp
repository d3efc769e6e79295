#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <map>
#include "host/engine/knowledge/memories.hpp"
#include "host/engine/knowledge/view_world.hpp"
#include "host/engine/names/directory.hpp"
#include "host/engine/orders/checked_order.hpp"
#include "host/engine/orders/intake.hpp"
#include "host/engine/orders/resolver.hpp"
#include "host/engine/orders/sheet.hpp"
#include "host/engine/orders/strategist.hpp"
#include "host/engine/state/state.hpp"
#include "vm/game.hpp"

namespace pbml::host {

class OrderIntake;
class Rehearsal;

/// What the orders of all players share.
struct OrderContext {
  OrderContext(vm::Game& played, const Rules& given, SessionState& kept, Memories& held)
      : game(played),
        rules(given),
        vocabulary(given.vocabulary()),
        state(kept),
        memories(held),
        names(played, vocabulary) {}

  vm::Game& game;
  const Rules& rules;
  const Vocabulary& vocabulary;
  SessionState& state;
  Memories& memories;
  NameIndex names;
  std::vector<OrderError> errors;
  /// For the present run; may be null.
  Strategist* strategist = nullptr;
};

/// One player's orders on their way through a turn. Whenever the turn stands still, all that matters is in the `Seat`.
class PlayerOrders {
 public:
  PlayerOrders(OrderContext& context, SeatId seat);

  vm::Ref player() const { return sender_.player; }
  bool isPlaying() const;
  bool mustOrder();

  void handIn(OrderSheet sheet) { inbox_ = std::make_unique<OrderSheet>(std::move(sheet)); }
  /// See `Session::check`. The orders that pass are added to the rehearsal, which must be open for this player.
  std::vector<CheckedOrder> check(const OrderSheet& sheet, int64_t turn, Rehearsal& rehearsal,
                                  Checking checking = Checking::Verdicts);

  /// See `Session::strandedOrders`.
  std::vector<OrderRecord> strandedOrders();

  /// Before a turn begins, or when it goes on: counts whether they have missed it.
  void countMissedTurn(bool turnBegins);
  /// `mayWait` says that orders for its steps might be read in the middle of the turn.
  void beginTurn(bool mayWait);
  /// Notes the verdicts so far, when the turn stops before its end.
  void suspend();
  void resume();
  void endTurn();
  /// Ends the standing orders whose objects are gone.
  void dropLostSubjects();
  /// After an upgrade.
  void renameInStandingOrders();

  std::span<vm::Order* const> dueIn(StepId step);
  /// `Wait` if the player must act and has no order left.
  vm::Decision decide(StepId step, bool prompted);
  /// See `vm::OrderSource`.
  vm::Decision answer(const vm::Question& question);
  void answerRan();
  /// Null unless the order is this player's, and still in the VM's hands.
  OrderRecord* recordOf(const vm::Order* order);

 private:
  /// An order in the VM's hands.
  struct IssuedOrder {
    vm::Order order;
    size_t record = 0;
    /// Set if its names are looked up when it runs.
    const Verb* verb = nullptr;
  };

  Seat& seat() const { return context_.state.seats[seat_]; }
  Knower knower() const { return context_.memories.forOrders(seat_); }
  std::unique_ptr<Directory> directoryOfNow(bool forAnswer = false);
  std::unique_ptr<Directory> directoryOfTurn();
  /// It is made when first asked for, and lasts until the pointer is reset.
  ViewWorld& viewWorld(std::unique_ptr<ViewWorld>& view);
  /// Gives the sheet's lines to the intake, through the world's own notation if it has one.
  void fileSheet(OrderIntake& intake, const OrderSheet& sheet, int64_t turn, std::vector<OrderError>& errors,
                 std::unique_ptr<ViewWorld>& view);
  /// The same lines, unless the world has its own notation. Throws `vm::Fault`.
  std::vector<SheetLine> inUsualForm(const OrderSheet& sheet, std::unique_ptr<ViewWorld>& view);
  /// In a world with aliases, finds what the names of the orders for this step mean by now.
  void readLate(StepId step);
  void readOrders(bool turnBegins);
  /// Why all of a sheet is refused, or empty.
  std::string objectionTo(const OrderSheet& sheet, int64_t turn) const;
  OrderSheet askBot(Occasion occasion, std::unique_ptr<ViewWorld>& view);
  void issueOrders(Resolver& resolver, bool ofBot);
  void issueOrder(Resolver& resolver, OrderRecord& record, size_t index);
  void keepStandingOrders();

  /// Whether they have been removed, which takes effect when the phase ends.
  bool isLeaving() const;
  /// Uses up a `pass` that the player wrote after their order, when they need not give it.
  void takeNeedlessPass();
  int64_t mostPriorityOrders() const;
  bool isPassing(StepId step);
  bool hasStop(StepId step) const;
  /// Nothing if the record neither passes nor acts.
  std::optional<vm::Decision> take(size_t index, StepId step);
  vm::Decision decideAsBot(StepId step);
  /// Whether there was an attempt and it was rejected.
  bool concludeAttempt();
  /// The record of the bot's first line, unless that has no place at a stop.
  std::optional<OrderRecord> botsLine(Occasion occasion);
  /// Nothing if the line is refused.
  std::optional<vm::Decision> takeAnswer(size_t index, const vm::Question& question);
  vm::Decision answerAsBot(const vm::Question& question);
  /// Whether there was an answer and it was rejected. One that has yet to run stays among those that wait.
  bool concludeAnswer();

  OrderContext& context_;
  SeatId seat_;
  Sender sender_;
  std::unique_ptr<OrderSheet> inbox_;
  std::vector<IssuedOrder> issued_;
  std::vector<vm::Order*> due_;
  /// Kept for `readLate`.
  std::unique_ptr<Directory> directory_;
  /// No pass or priority order waits before this record.
  size_t queueStart_ = 0;
  /// The priority order that the VM was last given, and whether the bot made it up on the spot.
  std::optional<IssuedOrder> attempt_;
  bool attemptIsBots_ = false;
  int64_t acceptedWithPriority_ = 0;

  /// Likewise the latest answer. One that is to be drawn has no readings.
  std::optional<IssuedOrder> answer_;
  bool answerIsBots_ = false;
  /// For each name of a question: no answer to it waits before this record.
  std::map<std::string_view, size_t> answersStart_;
};

}  // namespace pbml::host
