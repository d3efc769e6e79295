#include <fmt/core.h>

#include <algorithm>

#include "core/io/file.hpp"
#include "core/text/terminal_text.hpp"
#include "host/engine/orders/words.hpp"
#include "host/engine/session/ignored_orders.hpp"
#include "host/storage/recording.hpp"
#include "host/storage/secrets.hpp"
#include "host/storage/stored_game.hpp"

namespace pbml::storage {
namespace {

void refuseIfOver(const Entry& head) {
  if (head.over) throw Refusal(fmt::format("the game is over: it ended with turn {}", head.turn));
}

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

int64_t countRuns(const std::vector<Entry>& entries) {
  return std::ranges::count(entries, EntryKind::Run, &Entry::kind);
}

}  // namespace

Answer StoredGame::submit(const Submission& submission) {
  const Transaction transaction =
      submission.checkOnly ? Transaction(database_.connection(), Transaction::Mode::Read) : beginChange();
  const Entry head = database_.head();
  const std::vector<host::Seat> seats = namesOfSeats(database_.seats(head.id));
  host::OrderSheet sheet = host::readSheet(submission.bytes, seats);
  if (!sheet.turn) sheet.turn = submission.turn;
  const SeatRow sender =
      seatNamed(submission.player ? *submission.player : senderByToken(database_, sheet, seats), head);
  const host::SeatId seat = host::findSeat(seats, sender.name).value();
  refuseIfOver(head);
  if (!sender.playing) throw Refusal(sender.name + " is out of the game");
  if (const std::string fault = host::misfit(sheet, seats, seat, head.turnToOrder()); !fault.empty())
    throw Refusal(fault);

  std::unique_ptr<Position> position = takePosition(head);
  Answer answer{sender.name, head.turnToOrder(),
                position->with([&](host::Session& session) { return session.check(seat, sheet); })};
  answer.ignored = position->with([&](host::Session& session) { return host::ignoredOrders(session, seat, sheet); });
  keep(std::move(position), head);
  if (submission.checkOnly) return answer;

  // Taking the player's file now leaves no need to compare clocks: whatever a run finds in the inbox came later.
  for (const Delivery& delivery : inbox_.read(head, sender.name).deliveries) inbox_.take(delivery, answer.turn);
  answer.replacedEarlier = database_.replaceOrders(answer.turn, sender.name);
  database_.addOrders(answer.turn, {0, sender.name, std::string(submission.bytes), submission.source});
  transaction.commit();
  return answer;
}

std::optional<std::string> StoredGame::submittedOrders(std::string_view player) const {
  const Transaction reading(database_.connection(), Transaction::Mode::Read);
  const Entry head = database_.head();
  std::vector<StoredOrders> pending = database_.pendingOrders(head.turnToOrder());
  const auto found = std::ranges::find(pending, seatNamed(player, head).name, &StoredOrders::player);
  return found == pending.end() ? std::nullopt : std::optional(std::move(found->bytes));
}

std::vector<StoredOrders> StoredGame::comingOrders() {
  const Transaction reading(database_.connection(), Transaction::Mode::Read);
  const Entry head = database_.head();
  std::vector<StoredOrders> orders = database_.pendingOrders(head.turnToOrder());
  std::erase_if(orders, [run = nextRun(head)](const StoredOrders& sheet) { return sheet.run > run; });
  for (Delivery& delivery : inbox_.read(head).deliveries) {
    std::erase_if(orders, [&](const StoredOrders& sheet) { return sheet.player == delivery.player; });
    orders.push_back({0, delivery.player, std::move(delivery.bytes), delivery.receipt.name});
  }
  return orders;
}

int64_t StoredGame::nextRun(const Entry& head) const {
  return head.waiting() ? countRuns(database_.entriesFromTurn(head.turn)) + 1 : 1;
}

std::vector<std::string> StoredGame::takeInbox(const Entry& head, Position& position) {
  InboxContents contents = inbox_.read(head);
  for (const Delivery& delivery : contents.deliveries) {
    const auto notice = [&](const std::string& words) {
      contents.strays.push_back(escapeForTerminal((folder_.inbox() / delivery.receipt.name).string() + words));
    };
    if (inbox_.take(delivery, head.turnToOrder()))
      notice(fmt::format(" replaces {}'s earlier orders", delivery.player));
    position.with([&](host::Session& session) {
      const host::SeatId seat = host::findSeat(session.seats(), delivery.player).value();
      for (const host::OrderRecord& line :
           host::ignoredOrders(session, seat, host::readSheet(delivery.bytes, session.seats()))) {
        notice(fmt::format(":{}: {}: {}", line.line, host::echo(line.text), line.reason));
      }
    });
  }
  return std::move(contents.strays);
}

TurnSummary StoredGame::runTurn(std::optional<int64_t> onlyTurn) {
  const Transaction transaction = beginChange();
  const Entry head = database_.head();
  const int64_t turn = head.turnToOrder();
  refuseIfOver(head);
  if (onlyTurn && *onlyTurn != turn) throw Refusal(fmt::format("the turn to run is {}, not {}", turn, *onlyTurn));
  std::unique_ptr<Position> position = takePosition(head);

  TurnSummary summary{.entry = head, .senders = {}, .notices = takeInbox(head, *position)};
  std::vector<StoredOrders> orders = database_.pendingOrders(turn);
  if (head.waiting() && orders.empty() && head.kind == EntryKind::Run) {
    keep(std::move(position), head);
    return summary;
  }
  const int64_t run = nextRun(head);
  const bool heldBack = std::erase_if(orders, [&](const StoredOrders& sheet) { return sheet.run > run; }) != 0;

  history_.runTurn(*position, orders);
  summary.entry = record(database_, {.kind = EntryKind::Run, .rules = head.rules}, *position);
  for (const StoredOrders& sheet : orders) {
    database_.markUsed(sheet, summary.entry.id);
    summary.senders.push_back(sheet.player);
  }
  for (const SeatRow& seat : database_.seats(head.id)) {
    const bool hasOrders = std::ranges::find(summary.senders, seat.name) != summary.senders.end();
    if (PlayerStatus{seat, hasOrders}.awaited()) summary.absent.push_back(seat.name);
  }
  summary.hasMoreOrders = heldBack && summary.entry.waiting();
  if (heldBack && !summary.entry.waiting()) {
    summary.notices.emplace_back(
        "the turn ended sooner than before `undo`, so some of the restored orders were not read");
  }
  transaction.commit();
  keep(std::move(position), summary.entry);
  return summary;
}

UndoSummary StoredGame::undo() {
  const Transaction transaction = beginChange();
  const int64_t turn = database_.head().turn;
  if (turn == 0) throw Refusal("there is no turn to undo: the game is at turn 0");
  UndoSummary summary{{}, database_.entriesFromTurn(turn), {}};
  database_.postponeOrders(turn, countRuns(summary.undone) + 1);
  int64_t run = 0;
  for (const Entry& entry : summary.undone) {
    if (entry.kind == EntryKind::Run) ++run;
    for (StoredOrders& sheet : database_.ordersUsedBy(entry)) {
      sheet.run = run;
      database_.addOrders(turn, sheet);
    }
    database_.markUndone(entry);
  }
  summary.head = database_.head();
  summary.restoredOrders = database_.playersWithPendingOrders(turn);
  database_.checkedSnapshot(summary.head);
  // If the commit fails, the next `publish` writes them again.
  removeReports(summary.undone.back());
  transaction.commit();
  return summary;
}

}  // namespace pbml::storage
