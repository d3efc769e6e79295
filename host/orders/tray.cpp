// A tray in the course of a turn. Priority is in tray_priority.cpp, and checking in tray_check.cpp.

#include "host/orders/tray.hpp"

#include <algorithm>

#include "host/orders/outcome.hpp"
#include "host/orders/words.hpp"
#include "vm/value/list.hpp"
#include "vm/value/string.hpp"

namespace pbml::host {

Tray::Tray(Office& office, SeatId seat)
    : office_(office), seat_(seat), sender_(office.game.world().find(office.state.seats[seat].playerId)) {}

bool Tray::isPlaying() const { return !std::ranges::binary_search(office_.game.progress().removed, player()); }

bool Tray::mustOrder() {
  const Method* hook = office_.vocabulary.hooks().mustOrder;
  return isPlaying() && (hook == nullptr || office_.game.call(player(), *hook).slot() != 0);
}

void Tray::beginTurn(bool mayWait) {
  Seat& mine = seat();
  dropLostSubjects();
  mine.orders = mine.standing;
  LiveDirectory directory(office_.game, office_.names, player());
  directory.asTheTurnBegan = mayWait;
  if (mayWait) mine.sightings = directory.sightings();
  readOrders(directory, mine.bot && !inbox_ && isPlaying());
}

void Tray::resume() { readOrders(*directoryOfTurn(), false); }

std::unique_ptr<Directory> Tray::directoryOfTurn() {
  if (!office_.game.progress().waiting() || seat().sightings.empty()) {
    return std::make_unique<LiveDirectory>(office_.game, office_.names, player());
  }
  auto remembered = std::make_unique<RememberedDirectory>(office_.game.world(), seat().sightings);
  remembered->asTheTurnBegan = true;
  return remembered;
}

void Tray::readOrders(Directory& directory, bool botOrders) {
  Seat& mine = seat();
  const vm::Value answer = botOrders ? askBot(0) : vm::Value();
  const std::span<const vm::Slot> lines = vm::itemsOf(answer.slot());
  queueStart_ = 0;
  if (!inbox_ && lines.empty() && mine.orders.empty()) return;

  Resolver resolver(office_.game, office_.vocabulary, sender_, directory);
  Clerk clerk(office_.game, office_.vocabulary, sender_, resolver, mine, office_.errors);
  clerk.begin();
  if (const std::unique_ptr<OrderSheet> sheet = std::move(inbox_)) {
    clerk.fileSheet(*sheet, objectionTo(*sheet, office_.game.progress().turn));
  }
  for (size_t index = 0; index < std::min(lines.size(), kMaxOrders); ++index) {
    std::string text = cleanLine(vm::asText(lines[index]));
    if (!text.empty()) clerk.file(static_cast<int64_t>(index) + 1, std::move(text));
  }
  if (lines.size() > kMaxOrders) refuse(mine.orders.emplace_back(OrderRecord{kMaxOrders + 1, ""}), tooManyOrders());
  clerk.finish();
  issueTickets(resolver, botOrders);
}

std::string Tray::objectionTo(const OrderSheet& sheet, int64_t turn) const {
  if (office_.game.progress().over()) return "the game is over";
  if (!isPlaying()) return "you are no longer in the game";
  return misfit(sheet, office_.state.seats, seat_, turn);
}

vm::Value Tray::askBot(uint64_t ordinal) {
  const Method* bot = office_.vocabulary.hooks().botOrders;
  return bot == nullptr ? vm::Value() : office_.game.call(player(), *bot, {}, ordinal);
}

void Tray::issueTickets(Resolver& resolver, bool ofBot) {
  std::vector<OrderRecord>& records = seat().orders;
  tickets_.reserve(records.size());
  size_t kept = 0;
  for (OrderRecord& record : records) {
    if (record.kind == OrderKind::Step && record.status == OrderStatus::Waiting) issueTicket(resolver, record, kept);
    // A bot is asked afresh at each stop.
    const bool forPriority = record.kind == OrderKind::Priority || record.kind == OrderKind::Pass;
    if (ofBot && forPriority && !record.standing) continue;
    if (&record != &records[kept]) records[kept] = std::move(record);
    ++kept;
  }
  records.resize(kept);
}

void Tray::issueTicket(Resolver& resolver, OrderRecord& record, size_t index) {
  try {
    const Sentence sentence = resolver.parse(record);
    if (resolver.needsPriority(sentence)) {
      record.kind = OrderKind::Priority;
      return;
    }
    std::vector<vm::Reading> readings = resolver.read(sentence);
    Ticket& ticket = tickets_.emplace_back();
    ticket.record = index;
    ticket.order.line = record.line;
    ticket.order.readings = std::move(readings);
  } catch (const Refusal& refusal) {
    refuse(record, refusal.what());
  }
}

std::span<vm::Order* const> Tray::dueIn(StepId step) {
  due_.clear();
  OwnSubjects own(office_.game.world(), player());
  for (Ticket& ticket : tickets_) {
    if (ticket.order.verdict == vm::Verdict::Accepted) continue;
    for (vm::Reading& reading : ticket.order.readings) {
      if (reading.command->step != step) continue;
      // Nothing changes hands within a wave, so others' namesakes need not be tried for each order.
      if (reading.subjects->size() > 1) reading.subjects = own.among(reading.subjects);
      if (due_.empty() || due_.back() != &ticket.order) due_.push_back(&ticket.order);
    }
  }
  return due_;
}

OrderRecord* Tray::recordOf(const vm::Order* order) {
  if (attempt_ && &attempt_->order == order) return &seat().orders[attempt_->record];
  const auto ticket = std::ranges::lower_bound(tickets_, order, {}, [](const Ticket& held) { return &held.order; });
  return ticket != tickets_.end() && &ticket->order == order ? &seat().orders[ticket->record] : nullptr;
}

void Tray::suspend() {
  concludeAttempt();
  const vm::Progress& progress = office_.game.progress();
  const auto isToCome = [&](const vm::Reading& reading) {
    return progress.waiting() && reading.command->step != kNone && reading.command->step > progress.step;
  };
  for (Ticket& ticket : tickets_) {
    if (ticket.order.verdict == vm::Verdict::Waiting) continue;
    OrderRecord& record = seat().orders[ticket.record];
    recordVerdict(office_.game.world(), ticket.order, seat(), record, office_.errors);
    if (record.status == OrderStatus::Refused && std::ranges::any_of(ticket.order.readings, isToCome)) {
      record.status = OrderStatus::Waiting;
    }
  }
  tickets_.clear();
  keepStandingOrders();
}

void Tray::endTurn() {
  concludeAttempt();
  Seat& mine = seat();
  for (Ticket& ticket : tickets_) {
    OrderRecord& record = mine.orders[ticket.record];
    recordVerdict(office_.game.world(), ticket.order, mine, record, office_.errors);
    if (ticket.order.verdict == vm::Verdict::Waiting && !isPlaying())
      record.reason = "you were out of the game before it could run";
  }
  tickets_.clear();
  for (OrderRecord& record : mine.orders) {
    if (record.status != OrderStatus::Waiting) continue;
    if (record.kind == OrderKind::Pass) {
      record.status = OrderStatus::Accepted;
    } else {
      refuse(record, "the turn ended before you had priority to give it");
    }
  }
  keepStandingOrders();
  mine.passUntil.clear();
  mine.passingSince.clear();
  mine.sightings.clear();
}

void Tray::keepStandingOrders() {
  Seat& mine = seat();
  mine.standing.clear();
  for (const OrderRecord& record : mine.orders) {
    if (!record.standing) continue;
    OrderRecord& kept =
        mine.standing.emplace_back(OrderRecord{record.line, record.text, record.meaning, OrderKind::Step});
    kept.standing = true;
    kept.subject = record.subject;
  }
  dropLostSubjects();
}

// An object that is out of sight counts as gone. Otherwise its orders would show whether it still exists.
void Tray::dropLostSubjects() {
  std::vector<OrderRecord>& standing = seat().standing;
  if (standing.empty()) return;
  LiveDirectory directory(office_.game, office_.names, player());
  std::erase_if(standing, [&](const OrderRecord& record) {
    return !isPlaying() || (record.subject && !directory.withId(*record.subject));
  });
}

}  // namespace pbml::host
