#include "host/engine/orders/intake.hpp"
#include "host/engine/orders/outcome.hpp"
#include "host/engine/orders/player_orders.hpp"

namespace pbml::host {

// What becomes of a player's orders when they are asked a question.

namespace {

constexpr vm::Decision kDraw{vm::Decision::Kind::Pass};

}  // namespace

vm::Decision PlayerOrders::answer(const vm::Question& question) {
  if (concludeAnswer() && answerIsBots_) return kDraw;
  answerIsBots_ = false;
  const std::string key = keyOf(question.command->name);
  for (size_t& index = answersStart_[question.command->name]; index < seat().orders.size(); ++index) {
    const OrderRecord& record = seat().orders[index];
    if (record.kind != OrderKind::Answer || record.status != OrderStatus::Waiting) continue;
    if (context_.vocabulary.meansNoAnswer(record.order())) {
      answer_ = IssuedOrder{{}, index};
      return kDraw;
    }
    if (!hasKey(Words(record.order()).nextBare(), key)) continue;
    if (const std::optional<vm::Decision> decision = takeAnswer(index, question)) return *decision;
  }
  return seat().bot ? answerAsBot(question) : vm::Decision{vm::Decision::Kind::Wait};
}

std::optional<vm::Decision> PlayerOrders::takeAnswer(size_t index, const vm::Question& question) {
  OrderRecord& record = seat().orders[index];
  context_.names.forget();
  const std::unique_ptr<Directory> directory = directoryOfNow(true);
  try {
    vm::Reading reading =
        Resolver(context_.game, context_.vocabulary, sender_, *directory).readAnswer(record.order(), question);
    IssuedOrder& issued = answer_.emplace(IssuedOrder{{}, index});
    issued.order.line = record.lineForRules();
    issued.order.readings.push_back(std::move(reading));
    return vm::Decision{vm::Decision::Kind::Act, &issued.order};
  } catch (const Refusal& refusal) {
    refuse(record, refusal);
    return std::nullopt;
  }
}

vm::Decision PlayerOrders::answerAsBot(const vm::Question& question) {
  std::optional<OrderRecord> record = botsLine(Occasion::Question);
  if (!record || record->kind != OrderKind::Answer ||
      !hasKey(Words(record->order()).nextBare(), keyOf(question.command->name)))
    return kDraw;
  seat().orders.push_back(std::move(*record));
  answerIsBots_ = true;
  return takeAnswer(seat().orders.size() - 1, question).value_or(kDraw);
}

void PlayerOrders::answerRan() {
  if (answer_ && answer_->order.readings.empty()) seat().orders[answer_->record].status = OrderStatus::Accepted;
  concludeAnswer();
}

bool PlayerOrders::concludeAnswer() {
  std::optional<IssuedOrder> given = std::exchange(answer_, std::nullopt);
  if (!given || given->order.verdict == vm::Verdict::Waiting) return false;
  recordVerdict(context_.game.world(), given->order, seat(), seat().orders[given->record], context_.errors);
  return given->order.verdict != vm::Verdict::Accepted;
}

}  // namespace pbml::host
