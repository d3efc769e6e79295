// How orders are answered before the deadline.

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "host/engine/choices/preview.hpp"
#include "host/engine/orders/outcome.hpp"
#include "host/engine/orders/player_orders.hpp"
#include "host/engine/orders/words.hpp"

namespace pbml::host {
namespace {

/// Judges each order as far as its words go, and collects those that can be tried.
class OrderChecker {
 public:
  OrderChecker(OrderContext& context, const Sender& sender, Resolver& resolver)
      : context_(context),
        progress_(context.game.progress()),
        player_(sender.player),
        resolver_(resolver),
        seenNow_(context.game, context.names, sender.player),
        seenOrOffered_(context.game, context.names, sender.player),
        resolverForNow_(context.game, context.vocabulary, sender, seenNow_),
        resolverForAnswers_(context.game, context.vocabulary, sender, seenOrOffered_),
        holdsPriority_(progress_.priorityHolder == player_ && !progress_.asking) {
    seenOrOffered_.includeOffered();
  }

  /// Leaves the record `Waiting`, with a reason, if it is in doubt.
  void check(OrderRecord& record) {
    try {
      if (record.kind == OrderKind::Step) return checkCommand(record);
      record.status = OrderStatus::Accepted;
      if (record.kind == OrderKind::Pass) holdsPriority_ = false;
      if (record.kind == OrderKind::Answer) checkAnswer(record);
    } catch (const UnknownName& refusal) {
      record.reason = withAdvice(refusal.what(), record.order());
      record.status = record.kind == OrderKind::Step ? OrderStatus::Refused : OrderStatus::Waiting;
    } catch (const Refusal& refusal) {
      refuse(record, refusal);
    }
  }

  void preview(Rehearsal& rehearsal) {
    previewOrders(rehearsal, orders_);
    for (size_t index = 0; index < orders_.size(); ++index) {
      const vm::Order& order = orders_[index].order;
      if (order.verdict == vm::Verdict::Accepted || order.verdict == vm::Verdict::Waiting) continue;
      records_[index]->status = OrderStatus::Waiting;
      records_[index]->reason = reasonFor(order, context_.game.program());
    }
  }

 private:
  void checkCommand(OrderRecord& record) {
    const Sentence sentence = resolver_.parse(record);
    if (resolver_.needsPriority(sentence)) record.kind = OrderKind::Priority;
    std::vector<vm::Reading> readings =
        (record.kind == OrderKind::Priority ? resolverForNow_ : resolver_).read(sentence);
    const auto isPast = [&](const vm::Reading& reading) { return progress_.hasRun(reading.command->step); };
    if (!resolver_.ownsAny(readings)) {
      record.reason = "it is not yours to order";
    } else if (std::ranges::all_of(readings, isPast)) {
      record.reason = "its step is already over in this turn";
    } else {
      record.status = OrderStatus::Accepted;
      collect(std::move(readings), record);
    }
  }

  /// Nothing is known of a question that has yet to be put.
  void checkAnswer(OrderRecord& record) {
    const vm::Question* question = context_.game.questionFor(player_);
    if (question == nullptr || !hasKey(Words(record.order()).nextBare(), keyOf(question->command->name))) return;
    collect({resolverForAnswers_.readAnswer(record.order(), *question)}, record);
  }

  void collect(std::vector<vm::Reading> readings, OrderRecord& record) {
    PreviewedOrder& previewed = orders_.emplace_back();
    previewed.order.line = record.line;
    previewed.order.readings = std::move(readings);
    previewed.isTakenNow = holdsPriority_;
    records_.push_back(&record);
  }

  OrderContext& context_;
  const vm::Progress& progress_;
  vm::Ref player_;
  Resolver& resolver_;
  LiveDirectory seenNow_;
  LiveDirectory seenOrOffered_;
  Resolver resolverForNow_;
  Resolver resolverForAnswers_;
  /// Whether they will still have it when the next line comes.
  bool holdsPriority_;
  std::vector<PreviewedOrder> orders_;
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

std::vector<OrderRecord> PlayerOrders::check(const OrderSheet& sheet, int64_t turn, Rehearsal& rehearsal) {
  Seat scratch{seat().name, seat().bot, seat().playerId};
  context_.names.forget();
  const std::unique_ptr<Directory> directory = directoryOfTurn();
  Resolver resolver(context_.game, context_.vocabulary, sender_, *directory);
  std::vector<OrderError> errors;
  OrderIntake intake(context_.game, context_.vocabulary, sender_, resolver, scratch, errors);
  intake.fileSheet(sheet, objectionTo(sheet, turn));
  std::vector<OrderRecord> cancelled = intake.finish(true);

  OrderChecker checker(context_, sender_, resolver);
  for (OrderRecord& record : scratch.orders) {
    if (record.status == OrderStatus::Waiting) checker.check(record);
  }
  checker.preview(rehearsal);
  for (OrderRecord& record : cancelled) {
    record.reason = "a later line cancels it";
    scratch.orders.push_back(std::move(record));
  }
  std::ranges::stable_sort(scratch.orders, {}, &OrderRecord::line);
  return std::move(scratch.orders);
}

}  // namespace pbml::host
