// A player's orders in the course of a turn. Priority, answers and checking have files of their own.

#include "host/engine/orders/player_orders.hpp"

#include <algorithm>

#include "host/engine/orders/outcome.hpp"
#include "host/engine/orders/own_notation.hpp"
#include "host/engine/orders/renaming.hpp"
#include "host/engine/rules/words.hpp"
#include "host/engine/state/stage_clock.hpp"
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

void PlayerOrders::countMissedTurn(bool turnBegins) {
  const std::map<vm::Ref, int64_t>& missed = context_.game.progress().missedTurns;
  const bool hasSent = inbox_ && !inbox_->isOfHost;
  if (hasSent || (turnBegins && (seat().bot || !mustOrder()))) {
    context_.game.setMissedTurns(player(), 0);
  } else if (turnBegins) {
    context_.game.setMissedTurns(player(), (missed.contains(player()) ? missed.at(player()) : 0) + 1);
  }
}

void PlayerOrders::beginTurn(bool mayWait) {
  Seat& mine = seat();
  dropLostSubjects();
  mine.orders = mine.standing;
  const bool hasOrders = inbox_ || mine.bot || !mine.orders.empty();
  if (mayWait || (hasOrders && context_.vocabulary.hasAliases()))
    mine.sightings = sightingsOf(context_.game, knower(), false);
  readOrders(true);
}

void PlayerOrders::resume() {
  // A test gives its orders a phase at a time, and they may name what is there by then.
  if (!context_.game.progress().waiting() && context_.vocabulary.hasAliases())
    seat().sightings = sightingsOf(context_.game, knower(), false);
  readOrders(false);
}

std::unique_ptr<Directory> PlayerOrders::directoryOfNow(bool forAnswer) {
  return host::directoryOfNow(context_.game, context_.names, knower(), forAnswer);
}

std::unique_ptr<Directory> PlayerOrders::directoryOfTurn() {
  if (seat().sightings.empty()) return directoryOfNow();
  auto remembered = std::make_unique<RememberedDirectory>(context_.game, context_.names, player(), seat().sightings);
  remembered->asTheTurnBegan = true;
  return remembered;
}

ViewWorld& PlayerOrders::viewWorld(std::unique_ptr<ViewWorld>& view) {
  if (!view)
    view = std::make_unique<ViewWorld>(context_.rules, context_.game, player(), observe(context_.game, knower()));
  return *view;
}

void PlayerOrders::readOrders(bool turnBegins) {
  const StageClock::During stage(Stage::Orders);
  Seat& mine = seat();
  const bool botOrders = turnBegins && mine.bot && !inbox_ && isPlaying();
  acceptedWithPriority_ = std::ranges::count_if(mine.orders, [](const OrderRecord& record) {
    return record.kind == OrderKind::Priority && record.status == OrderStatus::Accepted;
  });
  std::unique_ptr<ViewWorld> view;
  const OrderSheet ofBot = botOrders ? askBot(Occasion::Turn, view) : OrderSheet();
  queueStart_ = 0;
  answersStart_.clear();
  if (!inbox_ && ofBot.lines.empty() && ofBot.typed.empty() && mine.orders.empty()) return;

  directory_ = directoryOfTurn();
  Resolver resolver(context_.game, context_.vocabulary, sender_, *directory_);
  OrderIntake intake(context_.game, context_.vocabulary, sender_, resolver, mine, context_.errors);
  intake.begin();
  const std::unique_ptr<OrderSheet> sheet = std::move(inbox_);
  if (sheet || botOrders)
    fileSheet(intake, sheet ? *sheet : ofBot, context_.game.progress().turn, context_.errors, view);
  intake.finish(turnBegins);
  issueOrders(resolver, botOrders);
}

std::vector<SheetLine> PlayerOrders::inUsualForm(const OrderSheet& sheet, std::unique_ptr<ViewWorld>& view) {
  const auto isHostsWord = [&](const SheetLine& line) {
    return hasKey(line.text, "no orders") || context_.vocabulary.meansNoAnswer(line.text);
  };
  const bool isPlain =
      sheet.isOfHost || sheet.typed.empty() || (sheet.lines.size() == 1 && isHostsWord(sheet.lines.front()));
  return isPlain ? sheet.lines : rewriteOrders(viewWorld(view), sheet.typed);
}

void PlayerOrders::fileSheet(OrderIntake& intake, const OrderSheet& sheet, int64_t turn,
                             std::vector<OrderError>& errors, std::unique_ptr<ViewWorld>& view) {
  const std::string objection = objectionTo(sheet, turn);
  if (!objection.empty() || context_.vocabulary.hook(Hook::RewriteOrders) == nullptr)
    return intake.fileAll(sheet.lines, objection);
  std::vector<SheetLine> lines;
  try {
    lines = inUsualForm(sheet, view);
  } catch (const vm::Fault& fault) {
    const bool hasReason = fault.refusal && !fault.refusal->empty();
    if (!hasReason) errors.push_back({seat().name, 0, fault.diagnostic()});
    return intake.fileAll(
        {}, hasReason ? *fault.refusal : "the rules could not read these orders; the host has the details");
  }
  intake.fileAll(lines, {});
}

std::string PlayerOrders::objectionTo(const OrderSheet& sheet, int64_t turn) const {
  if (context_.game.progress().over()) return "the game is over";
  if (!isPlaying()) return "you are no longer in the game";
  return misfit(sheet, context_.state.seats, seat_, turn);
}

OrderSheet PlayerOrders::askBot(Occasion occasion, std::unique_ptr<ViewWorld>& view) {
  const StageClock::During stage(Stage::Bots);
  const Method* bot = context_.vocabulary.hook(Hook::BotOrders);
  OrderSheet sheet;
  if (const auto lines = context_.strategist == nullptr
                             ? std::nullopt
                             : context_.strategist->choose(context_.game, seat(), occasion)) {
    for (const std::string& line : *lines)
      sheet.lines.push_back({.number = std::ssize(sheet.lines) + 1, .text = line, .isInUsualNotation = true});
    return sheet;
  }
  if (bot == nullptr) return sheet;
  // Each occasion has dice of its own.
  uint64_t ordinal = occasion == Occasion::Question ? UINT64_MAX : 0;
  if (occasion == Occasion::Priority) ordinal = static_cast<uint64_t>(context_.game.progress().priorityOrders) + 1;
  const vm::Value answer =
      bot->isView ? viewWorld(view).call(bot->name, {}, ordinal) : context_.game.call(player(), *bot, {}, ordinal);
  const bool hasOwnNotation = context_.vocabulary.hook(Hook::RewriteOrders) != nullptr;
  for (int64_t number = 1; const vm::Slot line : vm::itemsOf(answer.slot())) {
    if (hasOwnNotation) sheet.typed.push_back({number, std::string(vm::asText(line))});
    if (std::string text = cleanLine(vm::asText(line)); !text.empty()) sheet.lines.push_back({number, std::move(text)});
    // At a stop, only the first line counts.
    if (occasion != Occasion::Turn) break;
    ++number;
  }
  return sheet;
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
    const bool isReadLate = context_.vocabulary.hasAliases();
    std::vector<vm::Reading> readings = isReadLate ? std::vector<vm::Reading>() : resolver.read(sentence);
    IssuedOrder& issued = issued_.emplace_back();
    issued.record = index;
    if (isReadLate) issued.verb = sentence.verb;
    issued.order.line = record.lineForRules();
    issued.order.readings = std::move(readings);
  } catch (const Refusal& refusal) {
    refuse(record, refusal);
  }
}

void PlayerOrders::readLate(StepId step) {
  Resolver resolver(context_.game, context_.vocabulary, sender_, *directory_);
  std::unique_ptr<Directory> now;
  std::optional<Finder> finderOfNow;
  resolver.setFinderOfNow([&]() -> Finder& {
    if (now) return *finderOfNow;
    context_.names.forget();
    now = directoryOfNow();
    return finderOfNow.emplace(*now);
  });
  for (IssuedOrder& issued : issued_) {
    if (issued.order.verdict == vm::Verdict::Accepted || !issued.verb->handles(step)) continue;
    OrderRecord& record = seat().orders[issued.record];
    try {
      const Sentence sentence = resolver.parse(record);
      issued.order.readings = resolver.read(sentence);
      if (record.subject == kSubjectToCome) resolver.bind(sentence, record);
    } catch (const Refusal& refusal) {
      // It is tried again in each later step that has such a command.
      record.reason = withAdvice(refusal.what(), record.order());
      issued.order.verdict = vm::Verdict::Waiting;
      issued.order.readings.clear();
    }
  }
}

std::span<vm::Order* const> PlayerOrders::dueIn(StepId step) {
  due_.clear();
  if (context_.vocabulary.hasAliases() && !issued_.empty()) readLate(step);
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
  directory_.reset();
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

void PlayerOrders::renameInStandingOrders() {
  context_.names.forget();
  const std::unique_ptr<Directory> directory = directoryOfNow();
  Resolver resolver(context_.game, context_.vocabulary, sender_, *directory);
  for (std::vector<OrderRecord>* records : {&seat().standing, &seat().orders}) {
    for (OrderRecord& record : *records) {
      if (record.standing && (records == &seat().standing || context_.game.progress().waiting()))
        renameIn(record, resolver, context_.game.program());
    }
  }
}

// An object that is out of sight counts as gone. Otherwise its orders would show whether it still exists.
void PlayerOrders::dropLostSubjects() {
  std::vector<OrderRecord>& standing = seat().standing;
  if (standing.empty()) return;
  const std::unique_ptr<Directory> directory = directoryOfNow();
  std::erase_if(standing, [&](const OrderRecord& record) {
    return !isPlaying() || (record.subject && !directory->withId(*record.subject));
  });
}

}  // namespace pbml::host
