#include <fmt/core.h>

#include <algorithm>

#include <fmt/format.h>
#include "core/debug/assert.hpp"
#include "host/engine/state/stage_clock.hpp"
#include "host/storage/recording.hpp"
#include "host/storage/stored_game.hpp"

namespace pbml::storage {
namespace {

bool isSameSheet(const StoredOrders& one, const StoredOrders& other) {
  return std::tie(one.player, one.bytes, one.source) == std::tie(other.player, other.bytes, other.source);
}

int64_t countRuns(const std::vector<Entry>& entries) {
  return std::ranges::count(entries, EntryKind::Run, &Entry::kind);
}

}  // namespace

void StoredGame::refuseIfOver(const Entry& head) {
  if (head.over) throw Refusal(fmt::format("the game is over: it ended with turn {}", head.turn));
}

int64_t StoredGame::nextRun(const Entry& head) const {
  return head.waiting() ? countRuns(database_.entriesFromTurn(head.turn)) + 1 : 1;
}

StoredGame::PlayedRun StoredGame::play(const Entry& head, std::vector<StoredOrders> orders) {
  PlayedRun run{head, std::move(orders), takePosition(head), {}};
  run.bots = history_.runTurn(*run.position, run.orders);
  return run;
}

std::optional<StoredGame::PlayedRun> StoredGame::playWithoutLock() {
  database_.reopenIfReplaced();
  const auto searches = [](const auto& bot) { return bot.second.kind == host::Strategy::Kind::Search; };
  if (std::ranges::none_of(history_.strategies(), searches)) return std::nullopt;
  const Entry head = database_.head();
  if (head.over || readClock(database_, head).paused()) return std::nullopt;
  return play(head, comingOrders());
}

void StoredGame::keepBotsRun(const BotsRun& bots, TurnSummary& summary) {
  for (const auto& [bot, lines] : bots.transcript)
    database_.addUsedOrders(summary.entry, {0, bot, lines, std::string(kSourceOfBot)});
  for (const auto& [notice, text] : bots.notices) {
    const std::string setting = fmt::format("rules with bots' notice {}", static_cast<int>(notice));
    if (database_.setting(setting) == std::to_string(summary.entry.rules)) continue;
    database_.setSetting(setting, std::to_string(summary.entry.rules));
    summary.notices.push_back(text);
  }
}

TurnSummary StoredGame::runTurn(std::optional<int64_t> onlyTurn) {
  std::optional<PlayedRun> played = playWithoutLock();
  const Transaction transaction = beginChange();
  const Entry head = database_.head();
  const int64_t turn = head.turnToOrder();
  refuseIfOver(head);
  if (readClock(database_, head).paused())
    throw Refusal("the game is paused, so no turn was run; `pbml resume` ends that");
  if (onlyTurn && *onlyTurn != turn) throw Refusal(fmt::format("the turn to run is {}, not {}", turn, *onlyTurn));

  TurnSummary summary{.entry = head, .senders = {}, .notices = takeInbox(head)};
  std::vector<StoredOrders> orders = database_.pendingOrders(turn);
  if (head.waiting() && orders.empty() && head.kind == EntryKind::Run) return summary;
  const int64_t run = nextRun(head);
  const bool heldBack = std::erase_if(orders, [&](const StoredOrders& sheet) { return sheet.run > run; }) != 0;

  if (!played || !played->head.isSame(head) || !std::ranges::is_permutation(played->orders, orders, isSameSheet))
    played = play(head, orders);
  const host::StageClock::During stage(host::Stage::Saving);
  summary.entry = record(database_, history_, {.kind = EntryKind::Run, .rules = head.rules}, *played->position);
  PBML_ASSERT(summary.entry.turn == turn, "A run plays the turn for which orders were taken.");
  keepBotsRun(played->bots, summary);
  for (const StoredOrders& sheet : orders) {
    database_.markUsed(sheet, summary.entry.id);
    summary.senders.push_back(sheet.player);
  }
  for (const SeatRow& seat : database_.seats(head.id)) {
    const bool hasOrders = std::ranges::find(summary.senders, seat.name) != summary.senders.end();
    if (PlayerStatus{seat, hasOrders}.awaited()) summary.absent.push_back(seat.name);
  }
  if (!summary.entry.waiting()) database_.addMissedTurns(turn);
  summary.hasMoreOrders = heldBack && summary.entry.waiting();
  if (heldBack && !summary.entry.waiting()) {
    summary.notices.emplace_back(
        "the turn ended sooner than before `undo`, so some of the restored orders were not read");
  }
  transaction.commit();
  keep(std::move(played->position), summary.entry);
  return summary;
}

void StoredGame::runAsRecorded(std::span<const StoredOrders> used) {
  const Transaction transaction = beginChange();
  const Entry head = database_.head();
  refuseIfOver(head);
  std::unique_ptr<Position> position = takePosition(head);
  history_.runAsRecorded(*position, used);
  const Entry entry = record(database_, history_, {.kind = EntryKind::Run, .rules = head.rules}, *position);
  for (const StoredOrders& sheet : used) database_.addUsedOrders(entry, sheet);
  transaction.commit();
  keep(std::move(position), entry);
}

UndoSummary StoredGame::undo() {
  const Transaction transaction = beginChange();
  const int64_t turn = database_.head().turn;
  if (turn == 0) throw Refusal("there is no turn to undo: the game is at turn 0");
  if (turn == database_.firstEntry().turn) {
    throw Refusal(fmt::format("turn {} cannot be undone: the turns before it have been pruned", turn));
  }
  UndoSummary summary{{}, database_.entriesFromTurn(turn), {}};
  database_.postponeOrders(turn, countRuns(summary.undone) + 1);
  int64_t run = 0;
  for (const Entry& entry : summary.undone) {
    if (entry.kind == EntryKind::Run) ++run;
    for (StoredOrders& sheet : database_.ordersUsedBy(entry)) {
      sheet.run = run;
      if (sheet.source != kSourceOfBot) database_.addOrders(turn, sheet);
    }
    database_.markUndone(entry);
  }
  database_.removeMissedTurns(turn);
  summary.head = database_.head();
  summary.restoredOrders = database_.playersWithPendingOrders(turn);
  database_.checkedSnapshot(summary.head);
  holdClock(database_, summary.head);
  // If the commit fails, the next `publish` writes them again.
  removeReportFiles(turn);
  transaction.commit();
  return summary;
}

int64_t StoredGame::prune(int64_t keptTurns) {
  PBML_ASSERT(keptTurns >= 1, "The latest turn is always kept.");
  int64_t removed = 0;
  {
    const Transaction transaction = beginChange();
    const int64_t start = database_.head().turn - keptTurns;
    const Entry first = database_.firstEntry();
    if (start >= first.turn) {
      removed = start - first.turn + (first.kind == EntryKind::New ? 1 : 0);
      database_.removeHistoryBefore(entry(start));
    }
    transaction.commit();
    for (const int64_t turn : folder_.turnsWithReports()) {
      if (turn <= start) removeReportFiles(turn);
    }
  }
  database_.shrink();
  return removed;
}

void StoredGame::changeClock(const std::function<void(Clock&)>& change) {
  const Transaction transaction = beginChange();
  const Entry head = database_.head();
  refuseIfOver(head);
  Clock clock = readClock(database_, head);
  change(clock);
  writeClock(database_, head, clock);
  transaction.commit();
}

}  // namespace pbml::storage
