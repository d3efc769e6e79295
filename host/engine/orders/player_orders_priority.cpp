// What becomes of a player's orders when they hold priority.

#include <algorithm>

#include <fmt/format.h>
#include <span>
#include "host/engine/orders/outcome.hpp"
#include "host/engine/orders/player_orders.hpp"
#include "host/engine/rules/words.hpp"
#include "vm/value/list.hpp"
#include "vm/value/string.hpp"

namespace pbml::host {
namespace {

constexpr vm::Decision kPass{vm::Decision::Kind::Pass};

bool waitsForPriority(const OrderRecord& record) {
  return record.status == OrderStatus::Waiting &&
         (record.kind == OrderKind::Priority || record.kind == OrderKind::Pass);
}

}  // namespace

vm::Decision PlayerOrders::decide(StepId step, bool prompted) {
  const bool hasJustActed = attempt_.has_value();
  const bool botWasRejected = concludeAttempt() && attemptIsBots_;
  if (botWasRejected || isPassing(step)) return kPass;
  if (!(prompted || hasStop(step)) || !mustOrder()) {
    if (hasJustActed) takeNeedlessPass();
    return kPass;
  }
  attemptIsBots_ = false;
  for (; queueStart_ < seat().orders.size(); ++queueStart_) {
    if (!waitsForPriority(seat().orders[queueStart_])) continue;
    if (const std::optional<vm::Decision> decision = take(queueStart_, step)) return *decision;
  }
  if (seat().bot) return decideAsBot(step);
  return isLeaving() ? kPass : vm::Decision{vm::Decision::Kind::Wait};
}

void PlayerOrders::takeNeedlessPass() {
  const std::span<OrderRecord> queue = std::span(seat().orders).subspan(queueStart_);
  const auto next = std::ranges::find_if(queue, waitsForPriority);
  if (next != queue.end() && next->kind == OrderKind::Pass && afterKeyword(next->order()).empty()) {
    next->status = OrderStatus::Accepted;
  }
}

// Each order may need a round of its own to resolve, so no person may have more than a share of either limit.
int64_t PlayerOrders::mostPriorityOrders() const {
  constexpr int64_t kFewestShares = 10;
  constexpr int64_t kSmallestShare = 100;
  const vm::Limits& limits = context_.game.limits();
  const int64_t shares = std::max(kFewestShares, std::ssize(context_.state.seats) + 1);
  return std::max(std::min(limits.priorityOrders, limits.rounds) / shares, kSmallestShare);
}

bool PlayerOrders::isPassing(StepId step) {
  Seat& mine = seat();
  if (mine.passUntil.empty()) return false;
  const StepRange* target = context_.vocabulary.findSteps(mine.passUntil);
  const StepRange* since = context_.vocabulary.findSteps(mine.passingSince);
  if (target != nullptr && since != nullptr) {
    // A step that was already behind comes again only if its phase goes round.
    const bool wasAhead = since->first < target->first;
    if (step < target->first || (!wasAhead && step >= since->first)) return true;
  }
  mine.passUntil.clear();
  mine.passingSince.clear();
  return false;
}

bool PlayerOrders::hasStop(StepId step) const {
  const Program& program = context_.vocabulary.program();
  const Step& here = program.steps[step];
  const std::optional<std::vector<std::string>>& stops = seat().stops;
  return !stops || std::ranges::any_of(*stops, [&](const std::string& stop) {
    return stop == here.name || stop == program.phases[here.phase].name;
  });
}

std::optional<vm::Decision> PlayerOrders::take(size_t index, StepId step) {
  OrderRecord& record = seat().orders[index];
  try {
    if (record.kind == OrderKind::Pass) {
      const StepRange* target = passTarget(context_.vocabulary, record.order());
      record.status = OrderStatus::Accepted;
      if (target == nullptr) return kPass;
      if (target->contains(step)) return std::nullopt;
      seat().passUntil = target->name;
      seat().passingSince = context_.vocabulary.program().steps[step].name;
      return kPass;
    }
    if (!attemptIsBots_ && acceptedWithPriority_ >= mostPriorityOrders()) {
      throw Refusal(fmt::format("the limit is {} priority orders in a turn", mostPriorityOrders()));
    }
    context_.names.forget();
    const std::unique_ptr<Directory> directory = directoryOfNow();
    Resolver resolver(context_.game, context_.vocabulary, sender_, *directory);
    std::vector<vm::Reading> readings = resolver.read(resolver.parse(record));
    std::erase_if(readings, [](const vm::Reading& reading) { return reading.command->step != kNone; });
    if (readings.empty()) throw Refusal("it cannot be given while holding priority");
    IssuedOrder& attempt = attempt_.emplace(IssuedOrder{});
    attempt.record = index;
    attempt.order.line = record.lineForRules();
    attempt.order.readings = std::move(readings);
    return vm::Decision{vm::Decision::Kind::Act, &attempt.order};
  } catch (const Refusal& refusal) {
    refuse(record, refusal);
    return std::nullopt;
  }
}

std::optional<OrderRecord> PlayerOrders::botsLine(Occasion occasion) {
  std::unique_ptr<ViewWorld> view;
  const OrderSheet sheet = askBot(occasion, view);
  const std::vector<SheetLine> lines = inUsualForm(sheet, view);
  if (lines.empty()) return std::nullopt;

  context_.names.forget();
  const std::unique_ptr<Directory> directory = directoryOfNow();
  Resolver resolver(context_.game, context_.vocabulary, sender_, *directory);
  return OrderIntake(context_.game, context_.vocabulary, sender_, resolver, seat(), context_.errors)
      .readAtStop(lines.front());
}

vm::Decision PlayerOrders::decideAsBot(StepId step) {
  std::optional<OrderRecord> record = botsLine(Occasion::Priority);
  if (!record || record->kind == OrderKind::Answer) return kPass;
  // It goes last, so that the records of issued orders stay where they are.
  seat().orders.push_back(std::move(*record));
  queueStart_ = seat().orders.size();
  attemptIsBots_ = true;
  return waitsForPriority(seat().orders.back()) ? take(queueStart_ - 1, step).value_or(kPass) : kPass;
}

bool PlayerOrders::concludeAttempt() {
  if (!attempt_) return false;
  OrderRecord& record = seat().orders[attempt_->record];
  recordVerdict(context_.game.world(), attempt_->order, seat(), record, context_.errors);
  attempt_.reset();
  if (record.status == OrderStatus::Accepted) ++acceptedWithPriority_;
  return record.status == OrderStatus::Refused;
}

}  // namespace pbml::host
