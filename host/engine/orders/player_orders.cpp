// A player's orders in the course of a turn. Priority, answers and checking have files of their own.

#include "host/engine/orders/player_orders.hpp"

#include <algorithm>

#include "host/engine/orders/outcome.hpp"
#include "host/engine/orders/words.hpp"
#include "vm/value/list.hpp"
#include "vm/value/string.hpp"

namespace pbml::host {

PlayerOrders::PlayerOrders(OrderContext& context, SeatId seat)
    : context_(context), seat_(seat), sender_(context.game.world().find(context.state.seats[seat].playerId)) {}

bool PlayerOrders::isPlaying() const { return !std::ranges::binary_search(context_.game.progress().removed, player()); }

bool PlayerOrders::isLeaving() const { return std::ranges::binary_search(context_.game.progress().leaving, player()); }

bool PlayerOrders::mustOrder() {
  const Method* hook = context_.vocabulary.hook(Hook::MustOrder);
  return isPlaying() && (hook == nullptr || context_.game.call(player(), *hook).slot() != 0);
}

void PlayerOrders::beginTurn(bool mayWait) {
  Seat& mine = seat();
  dropLostSubjects();
  mine.orders = mine.standing;
  LiveDirectory directory(context_.game, context_.names, player());
  directory.asTheTurnBegan = mayWait;
  if (mayWait) mine.sightings = directory.sightings();
  readOrders(directory, true);
}

void PlayerOrders::resume() { readOrders(*directoryOfTurn(), false); }

std::unique_ptr<Directory> PlayerOrders::directoryOfTurn() {
  if (!context_.game.progress().waiting() || seat().sightings.empty()) {
    return std::make_unique<LiveDirectory>(context_.game, context_.names, player());
  }
  auto remembered = std::make_unique<RememberedDirectory>(context_.game.world(), player(), seat().sightings);
  remembered->asTheTurnBegan = true;
  return remembered;
}

void PlayerOrders::readOrders(Directory& directory, bool turnBegins) {
  Seat& mine = seat();
  const bool botOrders = turnBegins && mine.bot && !inbox_ && isPlaying();
  acceptedWithPriority_ = std::ranges::count_if(mine.orders, [](const OrderRecord& record) {
    return record.kind == OrderKind::Priority && record.status == OrderStatus::Accepted;
  });
  const vm::Value answer = botOrders ? askBot(0) : vm::Value();
  const std::span<const vm::Slot> lines = vm::itemsOf(answer.slot());
  queueStart_ = 0;
  answersStart_.clear();
  if (!inbox_ && lines.empty() && mine.orders.empty()) return;

  Resolver resolver(context_.game, context_.vocabulary, sender_, directory);
  OrderIntake intake(context_.game, context_.vocabulary, sender_, resolver, mine, context_.errors);
  intake.begin();
  if (const std::unique_ptr<OrderSheet> sheet = std::move(inbox_)) {
    intake.fileSheet(*sheet, objectionTo(*sheet, context_.game.progress().turn));
  }
  for (size_t index = 0; index < lines.size(); ++index) {
    std::string text = cleanLine(vm::asText(lines[index]));
    if (!text.empty() && !intake.file({static_cast<int64_t>(index) + 1, std::move(text)})) break;
  }
  intake.finish(turnBegins);
  issueOrders(resolver, botOrders);
}

std::string PlayerOrders::objectionTo(const OrderSheet& sheet, int64_t turn) const {
  if (context_.game.progress().over()) return "the game is over";
  if (!isPlaying()) return "you are no longer in the game";
  return misfit(sheet, context_.state.seats, seat_, turn);
}

vm::Value PlayerOrders::askBot(uint64_t ordinal) {
  const Method* bot = context_.vocabulary.hook(Hook::BotOrders);
  return bot == nullptr ? vm::Value() : context_.game.call(player(), *bot, {}, ordinal);
}

void PlayerOrders::issueOrders(Resolver& resolver, bool ofBot) {
  std::vector<OrderRecord>& records = seat().orders;
  issued_.reserve(records.size());
  size_t kept = 0;
  for (OrderRecord& record : records) {
    if (record.kind == OrderKind::Step && record.status == OrderStatus::Waiting) issueOrder(resolver, record, kept);
    // A bot is asked afresh at each stop and each question.
    const bool forStop = record.kind != OrderKind::Step && record.kind != OrderKind::Immediate;
    if (ofBot && forStop && !record.standing) continue;
    if (&record != &records[kept]) records[kept] = std::move(record);
    ++kept;
  }
  records.resize(kept);
}

void PlayerOrders::issueOrder(Resolver& resolver, OrderRecord& record, size_t index) {
  try {
    const Sentence sentence = resolver.parse(record);
    if (resolver.needsPriority(sentence)) {
      record.kind = OrderKind::Priority;
      return;
    }
    std::vector<vm::Reading> readings = resolver.read(sentence);
    IssuedOrder& issued = issued_.emplace_back();
    issued.record = index;
    issued.order.line = record.lineForRules();
    issued.order.readings = std::move(readings);
  } catch (const Refusal& refusal) {
    refuse(record, refusal);
  }
}

std::span<vm::Order* const> PlayerOrders::dueIn(StepId step) {
  due_.clear();
  OwnSubjects own(context_.game.world(), player());
  for (IssuedOrder& issued : issued_) {
    if (issued.order.verdict == vm::Verdict::Accepted) continue;
    for (vm::Reading& reading : issued.order.readings) {
      if (reading.command->step != step) continue;
      // Nothing changes hands within a wave, so others' namesakes need not be tried for each order.
      if (reading.subjects->size() > 1) reading.subjects = own.among(reading.subjects);
      if (due_.empty() || due_.back() != &issued.order) due_.push_back(&issued.order);
    }
  }
  return due_;
}

OrderRecord* PlayerOrders::recordOf(const vm::Order* order) {
  if (attempt_ && &attempt_->order == order) return &seat().orders[attempt_->record];
  if (answer_ && &answer_->order == order) return &seat().orders[answer_->record];
  const auto issued = std::ranges::lower_bound(issued_, order, {}, [](const IssuedOrder& held) { return &held.order; });
  return issued != issued_.end() && &issued->order == order ? &seat().orders[issued->record] : nullptr;
}

void PlayerOrders::suspend() {
  concludeAttempt();
  concludeAnswer();
  const vm::Progress& progress = context_.game.progress();
  const auto isToCome = [&](const vm::Reading& reading) {
    return progress.waiting() && reading.command->step != kNone && !progress.hasRun(reading.command->step);
  };
  for (IssuedOrder& issued : issued_) {
    if (issued.order.verdict == vm::Verdict::Waiting) continue;
    OrderRecord& record = seat().orders[issued.record];
    recordVerdict(context_.game.world(), issued.order, seat(), record, context_.errors);
    if (record.status == OrderStatus::Refused && std::ranges::any_of(issued.order.readings, isToCome)) {
      record.status = OrderStatus::Waiting;
    }
  }
  issued_.clear();
  keepStandingOrders();
}

void PlayerOrders::endTurn() {
  concludeAttempt();
  concludeAnswer();
  Seat& mine = seat();
  for (IssuedOrder& issued : issued_) {
    OrderRecord& record = mine.orders[issued.record];
    recordVerdict(context_.game.world(), issued.order, mine, record, context_.errors);
    if (issued.order.verdict == vm::Verdict::Waiting && !isPlaying())
      record.reason = "you were out of the game before it could run";
  }
  issued_.clear();
  for (OrderRecord& record : mine.orders) {
    if (record.status != OrderStatus::Waiting) continue;
    if (record.kind == OrderKind::Pass || context_.vocabulary.meansNoAnswer(record.order())) {
      record.status = OrderStatus::Accepted;
    } else if (record.kind == OrderKind::Answer) {
      refuse(record, "the turn ended without such a question for it to answer");
    } else {
      refuse(record, "the turn ended before you had priority to give it");
    }
  }
  keepStandingOrders();
  mine.passUntil.clear();
  mine.passingSince.clear();
  mine.sightings.clear();
}

void PlayerOrders::keepStandingOrders() {
  Seat& mine = seat();
  mine.standing.clear();
  for (const OrderRecord& record : mine.orders) {
    if (!record.standing) continue;
    OrderRecord& kept =
        mine.standing.emplace_back(OrderRecord{record.line, record.text, record.meaning, OrderKind::Step});
    kept.standing = true;
    kept.subject = record.subject;
    kept.boundNames = record.boundNames;
  }
  dropLostSubjects();
}

// An object that is out of sight counts as gone. Otherwise its orders would show whether it still exists.
void PlayerOrders::dropLostSubjects() {
  std::vector<OrderRecord>& standing = seat().standing;
  if (standing.empty()) return;
  LiveDirectory directory(context_.game, context_.names, player());
  std::erase_if(standing, [&](const OrderRecord& record) {
    return !isPlaying() || (record.subject && !directory.withId(*record.subject));
  });
}

}  // namespace pbml::host
