// How orders get into a stored game. They change only when a person has plainly sent new ones.

#include <fmt/core.h>

#include <algorithm>

#include <fmt/format.h>
#include <span>
#include "core/io/file.hpp"
#include "core/text/terminal_text.hpp"
#include "host/engine/rules/words.hpp"
#include "host/engine/session/ignored_orders.hpp"
#include "host/storage/secrets.hpp"
#include "host/storage/stored_game.hpp"

namespace pbml::storage {
namespace {

std::string senderByToken(const Database& database, const host::OrderSheet& sheet, std::span<const host::Seat> seats) {
  if (!sheet.fault.empty()) throw Refusal(sheet.fault);
  if (!sheet.header && !sheet.unknownPlayer.empty()) {
    throw Refusal(fmt::format("the header names `{}`, who is not a player", escapeForTerminal(sheet.unknownPlayer)));
  }
  if (!sheet.header) throw Refusal("the orders have no header; begin them with `orders NAME TOKEN`");
  const std::string& name = seats[sheet.header->seat].name;
  if (!tokenFits(sheet.header->token, database.token(name))) {
    throw Refusal(
        fmt::format("the header does not have {}'s token, which is at the end of each of their reports", name));
  }
  return name;
}

SheetWorth worthOf(std::span<const host::CheckedOrder> lines) {
  if (lines.empty()) return SheetWorth::Empty;
  const auto isRefused = [](const host::OrderRecord& line) { return line.status == host::OrderStatus::Refused; };
  return std::ranges::all_of(lines, isRefused) ? SheetWorth::Refused : SheetWorth::Good;
}

/// Whether a sheet takes the place of one that the player sent before.
bool displaces(SheetWorth later, SheetWorth earlier) { return later >= earlier; }

bool isSound(const Answer& answer) {
  const auto isGood = [](const host::OrderRecord& line) { return line.status == host::OrderStatus::Accepted; };
  return !answer.lines.empty() && answer.ignored.empty() && std::ranges::all_of(answer.lines, isGood);
}

}  // namespace

std::string markOf(const std::optional<StoredOrders>& pending) {
  if (!pending) return "none";
  return fmt::format("{:x}{}", snapshot::checksum(pending->bytes), pending->ready ? "r" : "s");
}

std::optional<Answer> StoredGame::compareWithWhatWasSeen(const Submission& submission) const {
  if (!submission.player) return std::nullopt;
  const Transaction reading(database_.connection(), Transaction::Mode::Read);
  const std::string player = seatNamed(*submission.player, database_.head()).name;
  if (!submission.request.empty() && submission.turn &&
      database_.hasRequest(*submission.turn, player, submission.request))
    return Answer{.player = player, .turn = *submission.turn, .lines = {}, .stored = true, .repeated = true};
  if (submission.basis && *submission.basis != database_.basis())
    throw Outdated("the game has moved on since these orders were written, so they were not stored");
  if (submission.replaces && *submission.replaces != markOf(submittedOrders(player)))
    throw Outdated("your orders were changed from elsewhere in the meantime, so these were not stored");
  return std::nullopt;
}

Answer StoredGame::submit(const Submission& submission) {
  // The rules may take long over a sheet, so they answer it before the lock is taken, and again if the game moved on.
  while (true) {
    database_.reopenIfReplaced();
    if (std::optional<Answer> earlier = compareWithWhatWasSeen(submission)) return std::move(*earlier);
    auto [head, answer] = answerSheet(submission);
    if (submission.onlyIfSound && !isSound(answer)) return answer;
    if (submission.checkOnly || (answer.lines.empty() && submission.ifEmpty == IfEmpty::Drop)) return answer;
    const Transaction transaction = beginChange();
    if (!database_.head().isSame(head)) continue;
    if (std::optional<Answer> earlier = compareWithWhatWasSeen(submission)) return std::move(*earlier);
    // Taking the player's file now leaves no need to compare clocks: whatever a run finds in the inbox came later.
    for (const Delivery& delivery : inbox_.read(head, answer.player).deliveries) takeDelivery(head, delivery);
    const SheetWorth worth =
        answer.lines.empty() && submission.ifEmpty == IfEmpty::Withdraw ? SheetWorth::Good : worthOf(answer.lines);
    if (submission.onlyIfSilent && database_.worthOfPendingOrders(answer.turn, answer.player) == SheetWorth::Good) {
      transaction.commit();
      return answer;
    }
    const Storing outcome = store(head,
                                  {.player = answer.player,
                                   .bytes = std::string(submission.bytes),
                                   .source = submission.source,
                                   .ready = submission.ready,
                                   .request = submission.request},
                                  worth);
    // Nothing that is saved by a player who is not ready is the same as nothing sent.
    if (!submission.ready && answer.lines.empty()) database_.replaceOrders(answer.turn, answer.player);
    answer.stored = outcome != Storing::KeptEarlier;
    answer.replacedEarlier = outcome == Storing::ReplacedEarlier;
    transaction.commit();
    return answer;
  }
}

std::pair<Entry, Answer> StoredGame::answerSheet(const Submission& submission) {
  std::optional<Transaction> reading;
  database_.reopenIfReplaced();
  reading.emplace(database_.connection(), Transaction::Mode::Read);
  const Entry head = database_.head();
  const std::vector<host::Seat> seats = namesOfSeats(database_.seats(head.id));
  host::OrderSheet sheet = host::readSheet(submission.bytes, seats);
  if (!sheet.turn) sheet.turn = submission.turn;
  const SeatRow sender =
      seatNamed(submission.player ? *submission.player : senderByToken(database_, sheet, seats), head);
  const host::SeatId seat = host::findSeat(seats, sender.name).value();
  refuseIfOver(head);
  if (!sender.playing) throw Refusal(sender.name + " is out of the game");
  if (const std::string fault = host::misfit(sheet, seats, seat, head.turnToOrder()); !fault.empty()) {
    throw Refusal(fault);
  }
  // A reader keeps writers from committing, and a writer that waits keeps other readers out.
  reading.reset();

  Answer answer{sender.name, head.turnToOrder(), {}};
  inspectEntry(head, [&](host::Session& session) {
    answer.lines = session.check(seat, sheet, submission.checking);
    answer.ignored = host::ignoredOrders(session, seat, sheet);
  });
  answer.counts = worthOf(answer.lines) != SheetWorth::Refused;
  return {head, std::move(answer)};
}

StoredGame::Storing StoredGame::store(const Entry& head, StoredOrders orders, SheetWorth worth) {
  const int64_t turn = head.turnToOrder();
  const std::optional<SheetWorth> earlier = database_.worthOfPendingOrders(turn, orders.player);
  orders.worth = worth;
  if (earlier && !displaces(worth, *earlier)) return Storing::KeptEarlier;
  database_.replaceOrders(turn, orders.player);
  database_.addOrders(turn, orders);
  if (Clock clock = readClock(database_, head); clock.held && worth != SheetWorth::Refused && orders.ready) {
    clock.held = false;
    writeClock(database_, head, clock);
  }
  return earlier ? Storing::ReplacedEarlier : Storing::First;
}

SheetWorth StoredGame::worthOfDelivery(const Entry& head, const Delivery& delivery) {
  if (!head.isSame(entryOfJudgedFiles_)) judgedFiles_.clear();
  entryOfJudgedFiles_ = head;
  const std::pair key(delivery.player, delivery.receipt.checksum);
  if (const auto known = judgedFiles_.find(key); known != judgedFiles_.end()) return known->second;
  SheetWorth worth = SheetWorth::Good;
  inspectEntry(head, [&](host::Session& session) {
    const host::SeatId seat = host::findSeat(session.seats(), delivery.player).value();
    worth = worthOf(session.check(seat, host::readSheet(delivery.bytes, session.seats())));
  });
  return judgedFiles_[key] = worth;
}

StoredGame::Storing StoredGame::takeDelivery(const Entry& head, const Delivery& delivery) {
  database_.addReceipt(delivery.receipt);
  return store(head, {0, delivery.player, delivery.bytes, delivery.receipt.name}, worthOfDelivery(head, delivery));
}

std::vector<std::string> StoredGame::takeInbox(const Entry& head) {
  InboxContents contents = inbox_.read(head);
  if (!contents.unreadable.empty()) {
    throw StorageError(contents.unreadable.front() + "; it may hold orders, so no turn was run");
  }
  for (const Delivery& delivery : contents.deliveries) {
    const auto notice = [&](const std::string& words) {
      contents.strays.push_back(escapeForTerminal((folder_.inbox() / delivery.receipt.name).string() + words));
    };
    const Storing outcome = takeDelivery(head, delivery);
    if (outcome == Storing::ReplacedEarlier) notice(fmt::format(" replaces {}'s earlier orders", delivery.player));
    if (outcome == Storing::KeptEarlier)
      notice(fmt::format(" has no good order, so {}'s earlier ones stand", delivery.player));
    inspectEntry(head, [&](host::Session& session) {
      const host::SeatId seat = host::findSeat(session.seats(), delivery.player).value();
      const host::OrderSheet sheet = host::readSheet(delivery.bytes, session.seats());
      // Such a file reaches no report, so only the host can tell its player what was wrong with it.
      std::vector<host::CheckedOrder> lines = host::ignoredOrders(session, seat, sheet);
      if (outcome == Storing::KeptEarlier) std::ranges::move(session.check(seat, sheet), std::back_inserter(lines));
      for (const host::OrderRecord& line : lines) {
        notice(fmt::format(":{}: {}: {}", line.line, host::echo(line.text), line.reason));
      }
    });
  }
  return std::move(contents.strays);
}

std::vector<std::string> StoredGame::strandedOrders() {
  std::vector<std::string> sentences;
  inspect([&](host::Session& session) {
    for (host::SeatId seat = 0; seat < session.seats().size(); ++seat) {
      for (const host::OrderRecord& order : session.strandedOrders(seat)) {
        sentences.push_back(
            escapeForTerminal(fmt::format("{}'s standing order {} will be refused: {}", session.seats()[seat].name,
                                          host::echo(order.order()), order.reason)));
      }
    }
  });
  return sentences;
}

std::optional<StoredOrders> StoredGame::submittedOrders(std::string_view player) const {
  const Transaction reading(database_.connection(), Transaction::Mode::Read);
  const Entry head = database_.head();
  std::vector<StoredOrders> pending = database_.pendingOrders(head.turnToOrder());
  const auto found = std::ranges::find(pending, seatNamed(player, head).name, &StoredOrders::player);
  return found == pending.end() ? std::nullopt : std::optional(std::move(*found));
}

void StoredGame::passForLate(const Status& status) {
  if (status.head.waiting()) {
    for (const std::string& holder : status.awaited()) {
      submit({.bytes = status.head.asking ? host::kNoAnswer : "pass",
              .player = holder,
              .source = std::string(kSourceOfLatePass),
              .turn = status.head.turn,
              .onlyIfSilent = true});
    }
  }
}

std::vector<StoredOrders> StoredGame::comingOrders() {
  const Transaction reading = beginReading();
  const Entry head = database_.head();
  std::vector<StoredOrders> orders = database_.pendingOrders(head.turnToOrder());
  std::erase_if(orders, [run = nextRun(head)](const StoredOrders& sheet) { return sheet.run > run; });
  for (Delivery& delivery : inbox_.read(head).deliveries) {
    const SheetWorth worth = worthOfDelivery(head, delivery);
    const auto earlier = std::ranges::find(orders, delivery.player, &StoredOrders::player);
    if (earlier != orders.end() && !displaces(worth, earlier->worth)) continue;
    std::erase_if(orders, [&](const StoredOrders& sheet) { return sheet.player == delivery.player; });
    orders.push_back({0, delivery.player, std::move(delivery.bytes), delivery.receipt.name, 0, worth});
  }
  return orders;
}

}  // namespace pbml::storage
