// How orders are answered before the deadline.

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "host/engine/choices/preview.hpp"
#include "host/engine/orders/gist.hpp"
#include "host/engine/orders/outcome.hpp"
#include "host/engine/orders/player_orders.hpp"
#include "host/engine/rules/words.hpp"

namespace pbml::host {
namespace {

/// Judges each order as far as its words go, and collects those that can be tried.
class OrderChecker {
 public:
  /// `directory` is that of the turn.
  OrderChecker(OrderContext& context, const Sender& sender, const Knower& knower, Directory& directory,
               Resolver& resolver)
      : context_(context),
        progress_(context.game.progress()),
        sender_(sender),
        directory_(directory),
        resolver_(resolver),
        seenNow_(context.vocabulary.hasPriority() ? directoryOfNow(context.game, context.names, knower) : nullptr),
        seenOrOffered_(progress_.asking ? directoryOfNow(context.game, context.names, knower, true) : nullptr),
        resolverForNow_(context.game, context.vocabulary, sender, seenNow_ ? *seenNow_ : directory),
        resolverForAnswers_(context.game, context.vocabulary, sender, seenOrOffered_ ? *seenOrOffered_ : directory),
        holdsPriority_(progress_.priorityHolder == sender.player && !progress_.asking) {}

  /// Leaves the record `Waiting`, with a reason, if it is in doubt.
  void check(CheckedOrder& record) {
    try {
      if (record.kind == OrderKind::Step) return checkCommand(record);
      record.status = OrderStatus::Accepted;
      if (record.kind == OrderKind::Pass) holdsPriority_ = false;
      if (record.kind == OrderKind::Answer) checkAnswer(record);
    } catch (const UnknownName& refusal) {
      record.reason = withAdvice(refusal.what(), record.order());
      const bool mayBeAliased = record.kind == OrderKind::Step && context_.vocabulary.hasAliases();
      record.status = record.kind == OrderKind::Step && !mayBeAliased ? OrderStatus::Refused : OrderStatus::Waiting;
      if (mayBeAliased) readWhenDue(record);
    } catch (const Refusal& refusal) {
      refuse(record, refusal);
    }
  }

  void preview(Rehearsal& rehearsal, Checking checking) {
    previewOrders(rehearsal, orders_);
    for (size_t index = 0; index < orders_.size(); ++index) {
      const vm::Order& order = orders_[index].order;
      records_[index]->tried = order.verdict != vm::Verdict::Waiting;
      // An order that is read late may name objects that exist only in the rehearsal.
      if (checking == Checking::VerdictsAndGists && !orders_[index].readIn)
        records_[index]->gist = gistOf(context_.game, sender_.player, order);
      if (order.verdict == vm::Verdict::Accepted || order.verdict == vm::Verdict::Waiting) continue;
      records_[index]->status = OrderStatus::Waiting;
      records_[index]->reason = reasonFor(order, context_.game.program());
    }
  }

 private:
  void checkCommand(CheckedOrder& record) {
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

  void readWhenDue(CheckedOrder& record) {
    collect({}, record);
    orders_.back().steps = resolver_.parse(record).verb->steps;
    orders_.back().readIn = [this, &record](vm::Game& copy) {
      directory_.takeAliasesFrom(copy);
      std::vector<vm::Reading> readings;
      try {
        Resolver resolver(copy, context_.vocabulary, sender_, directory_);
        readings = resolver.read(resolver.parse(record));
        record.status = OrderStatus::Accepted;
        record.reason.clear();
      } catch (const Refusal& refusal) {
        record.reason = withAdvice(refusal.what(), record.order());
      }
      directory_.takeAliasesFrom(context_.game);
      return readings;
    };
  }

  /// Nothing is known of a question that has yet to be put.
  void checkAnswer(CheckedOrder& record) {
    const vm::Question* question = context_.game.questionFor(sender_.player);
    if (question == nullptr || !hasKey(Words(record.order()).nextBare(), keyOf(question->command->name))) return;
    collect({resolverForAnswers_.readAnswer(record.order(), *question)}, record);
  }

  void collect(std::vector<vm::Reading> readings, CheckedOrder& record) {
    PreviewedOrder& previewed = orders_.emplace_back();
    previewed.order.line = record.line;
    previewed.order.readings = std::move(readings);
    previewed.isTakenNow = holdsPriority_;
    records_.push_back(&record);
  }

  OrderContext& context_;
  const vm::Progress& progress_;
  const Sender& sender_;
  Directory& directory_;
  Resolver& resolver_;
  std::unique_ptr<Directory> seenNow_;
  std::unique_ptr<Directory> seenOrOffered_;
  Resolver resolverForNow_;
  Resolver resolverForAnswers_;
  /// Whether they will still have it when the next line comes.
  bool holdsPriority_;
  std::vector<PreviewedOrder> orders_;
  std::vector<CheckedOrder*> records_;
};

}  // namespace

std::vector<OrderRecord> PlayerOrders::strandedOrders() {
  context_.names.forget();
  const std::unique_ptr<Directory> directory = directoryOfNow();
  Resolver resolver(context_.game, context_.vocabulary, sender_, *directory);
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

std::vector<CheckedOrder> PlayerOrders::check(const OrderSheet& sheet, int64_t turn, Rehearsal& rehearsal,
                                              Checking checking) {
  Seat scratch{seat().name, seat().bot, seat().playerId};
  context_.names.forget();
  const std::unique_ptr<Directory> directory = directoryOfTurn();
  Resolver resolver(context_.game, context_.vocabulary, sender_, *directory);
  std::vector<OrderError> errors;
  OrderIntake intake(context_.game, context_.vocabulary, sender_, resolver, scratch, errors);
  std::unique_ptr<ViewWorld> view;
  fileSheet(intake, sheet, turn, errors, view);
  for (const OrderError& error : errors) context_.game.warn(error.diagnostic);
  std::vector<OrderRecord> cancelled = intake.finish(true);

  OrderChecker checker(context_, sender_, knower(), *directory, resolver);
  std::vector<CheckedOrder> lines;
  lines.reserve(scratch.orders.size());
  for (OrderRecord& record : scratch.orders) lines.push_back({std::move(record)});
  for (CheckedOrder& line : lines) {
    if (line.status == OrderStatus::Waiting) checker.check(line);
  }
  checker.preview(rehearsal, checking);
  for (OrderRecord& record : cancelled) {
    record.reason = "a later line cancels it";
    lines.push_back({std::move(record)});
  }
  std::ranges::stable_sort(lines, {}, &OrderRecord::line);
  return lines;
}

}  // namespace pbml::host
