// How orders are answered before the deadline.

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "host/engine/orders/outcome.hpp"
#include "host/engine/orders/player_orders.hpp"
#include "host/engine/orders/words.hpp"

namespace pbml::host {
namespace {

/// Collects the orders that can be tried, and tries them.
class Rehearsal {
 public:
  explicit Rehearsal(const vm::Progress& progress) : progress_(progress) {}

  /// Leaves the record `Waiting`, with a reason, if it is in doubt.
  void check(Resolver& resolver, Resolver& resolverForNow, OrderRecord& record) {
    bool forPriority = false;
    try {
      const Sentence sentence = resolver.parse(record);
      forPriority = resolver.needsPriority(sentence);
      if (forPriority) record.kind = OrderKind::Priority;
      consider(resolver, (forPriority ? resolverForNow : resolver).read(sentence), record);
    } catch (const UnknownName& refusal) {
      record.reason = withAdvice(refusal.what(), record.order());
      if (!forPriority) record.status = OrderStatus::Refused;
    } catch (const Refusal& refusal) {
      refuse(record, refusal);
    }
  }

  void run(vm::Game& game, vm::Ref player) {
    if (orders_.empty()) return;
    // The turn will run them step by step, and each can spend what a later one needs.
    std::vector<vm::Order*> inTurn;
    for (vm::Order& order : orders_) inTurn.push_back(&order);
    std::ranges::stable_sort(inTurn, {}, [](const vm::Order* order) { return order->readings.front().command->step; });
    game.preview(player, inTurn);
    for (size_t index = 0; index < orders_.size(); ++index) {
      if (orders_[index].verdict == vm::Verdict::Accepted) continue;
      records_[index]->status = OrderStatus::Waiting;
      records_[index]->reason = reasonFor(orders_[index], game.program());
    }
  }

 private:
  void consider(Resolver& resolver, std::vector<vm::Reading> readings, OrderRecord& record) {
    if (!resolver.ownsAny(readings)) {
      record.reason = "it is not yours to order";
      return;
    }
    const auto isPast = [&](const vm::Reading& reading) { return reading.command->step <= progress_.step; };
    if (progress_.waiting() && std::ranges::all_of(readings, isPast)) {
      record.reason = "its step is already over in this turn";
      return;
    }
    record.status = OrderStatus::Accepted;
    if (!std::ranges::all_of(readings, [](const vm::Reading& reading) { return reading.command->preview; })) return;
    vm::Order& order = orders_.emplace_back();
    order.line = record.line;
    order.readings = std::move(readings);
    records_.push_back(&record);
  }

  const vm::Progress& progress_;
  std::deque<vm::Order> orders_;
  std::vector<OrderRecord*> records_;
};

}  // namespace

std::vector<OrderRecord> PlayerOrders::strandedOrders() {
  context_.names.forget();
  LiveDirectory directory(context_.game, context_.names, player());
  Resolver resolver(context_.game, context_.vocabulary, sender_, directory);
  std::vector<OrderRecord> stranded;
  for (OrderRecord record : seat().standing) {
    try {
      resolver.read(resolver.parse(record));
    } catch (const UnknownName&) {
      // What is out of sight is no fault of the rules.
      continue;
    } catch (const Refusal& refusal) {
      refuse(record, refusal);
      stranded.push_back(std::move(record));
    }
  }
  return stranded;
}

std::vector<OrderRecord> PlayerOrders::check(const OrderSheet& sheet, int64_t turn) {
  Seat scratch{seat().name, seat().bot, seat().playerId};
  context_.names.forget();
  const std::unique_ptr<Directory> directory = directoryOfTurn();
  Resolver resolver(context_.game, context_.vocabulary, sender_, *directory);
  std::vector<OrderError> errors;
  OrderIntake intake(context_.game, context_.vocabulary, sender_, resolver, scratch, errors);
  intake.fileSheet(sheet, objectionTo(sheet, turn));
  std::vector<OrderRecord> cancelled = intake.finish(true);

  LiveDirectory now(context_.game, context_.names, player());
  Resolver resolverForNow(context_.game, context_.vocabulary, sender_, now);
  Rehearsal rehearsal(context_.game.progress());
  for (OrderRecord& record : scratch.orders) {
    if (record.status != OrderStatus::Waiting) continue;
    if (record.kind == OrderKind::Pass) {
      record.status = OrderStatus::Accepted;
    } else {
      rehearsal.check(resolver, resolverForNow, record);
    }
  }
  rehearsal.run(context_.game, player());
  for (OrderRecord& record : cancelled) {
    record.reason = "a later line cancels it";
    scratch.orders.push_back(std::move(record));
  }
  std::ranges::stable_sort(scratch.orders, {}, &OrderRecord::line);
  return std::move(scratch.orders);
}

}  // namespace pbml::host
