#include "host/storage/database.hpp"

#include <fmt/format.h>

namespace pbml::storage {
namespace {

/// A query for `readOrders`.
std::string selectOrders(std::string_view condition) {
  return fmt::format("SELECT id, player, bytes, checksum, source, run, worth, ready, time FROM orders WHERE {}",
                     condition);
}

}  // namespace

void Database::addOrders(int64_t turn, const StoredOrders& orders) {
  sql_.execute(
      "INSERT INTO orders (turn, player, status, run, source, worth, ready, request, time, checksum, bytes) "
      "VALUES (?, ?, 'pending', ?, ?, ?, ?, ?, ?, ?, ?)",
      turn, orders.player, orders.run, orders.source, static_cast<int64_t>(orders.worth), int64_t{orders.ready ? 1 : 0},
      orders.request, now(), checksumOf(orders.bytes), Blob{orders.bytes});
}

void Database::replaceOrders(int64_t turn, std::string_view player) {
  sql_.execute("UPDATE orders SET status = 'replaced' WHERE turn = ? AND status = 'pending' AND player = ?", turn,
               player);
}

std::optional<SheetWorth> Database::worthOfPendingOrders(int64_t turn, std::string_view player) const {
  Statement row =
      sql_.query("SELECT worth FROM orders WHERE turn = ? AND status = 'pending' AND player = ? ORDER BY worth DESC",
                 turn, player);
  return row.next() ? std::optional(static_cast<SheetWorth>(row.integer(0))) : std::nullopt;
}

std::vector<StoredOrders> Database::readOrders(Statement rows) const {
  std::vector<StoredOrders> all;
  while (rows.next()) {
    all.push_back({rows.integer(0),
                   rows.text(1),
                   std::string(checked(rows, 2, "a player's orders")),
                   rows.text(4),
                   rows.integer(5),
                   static_cast<SheetWorth>(rows.integer(6)),
                   rows.boolean(7),
                   {},
                   rows.integer(8)});
  }
  return all;
}

std::vector<StoredOrders> Database::pendingOrders(int64_t turn) const {
  return readOrders(sql_.query(selectOrders("turn = ? AND status = 'pending' ORDER BY run, id"), turn));
}

std::vector<std::string> Database::playersWithPendingOrders(int64_t turn) const {
  return sql_
      .query("SELECT DISTINCT player FROM orders WHERE turn = ? AND status = 'pending' AND worth > 0 AND ready", turn)
      .allTexts();
}

bool Database::hasRequest(int64_t turn, std::string_view player, std::string_view request) const {
  return sql_.integer("SELECT count(*) FROM orders WHERE turn = ? AND player = ? AND request = ?", turn, player,
                      request) != 0;
}

std::optional<std::pair<int64_t, StoredOrders>> Database::latestUsedOrders(std::string_view player) const {
  Statement row = sql_.query(
      "SELECT id, orders.turn FROM orders CROSS JOIN history USING (entry) "
      "WHERE player = ? AND source NOT IN (?, ?) AND NOT undone ORDER BY id DESC LIMIT 1",
      player, kSourceOfLatePass, kSourceOfBot);
  if (!row.next()) return std::nullopt;
  return std::pair(row.integer(1), readOrders(sql_.query(selectOrders("id = ?"), row.integer(0))).front());
}

void Database::postponeOrders(int64_t turn, int64_t run) {
  sql_.execute("UPDATE orders SET run = ? WHERE turn = ? AND status = 'pending' AND run = 0", run, turn);
}

void Database::markUsed(const StoredOrders& orders, int64_t entry) {
  sql_.execute("UPDATE orders SET status = 'used', entry = ? WHERE id = ?", entry, orders.id);
}

void Database::addUsedOrders(const Entry& entry, const StoredOrders& orders) {
  sql_.execute(
      "INSERT INTO orders (turn, player, status, entry, run, source, time, checksum, bytes) "
      "VALUES (?, ?, 'used', ?, 0, ?, ?, ?, ?)",
      entry.turn, orders.player, entry.id, orders.source, now(), checksumOf(orders.bytes), Blob{orders.bytes});
}

std::vector<StoredOrders> Database::ordersUsedBy(const Entry& entry) const {
  return readOrders(
      sql_.query(selectOrders("turn = ? AND status = 'used' AND entry = ? ORDER BY run, id"), entry.turn, entry.id));
}

void Database::addMissedTurns(int64_t turn) {
  sql_.execute(
      "INSERT OR IGNORE INTO missed_turns SELECT player, ?1 FROM seats "
      "WHERE entry = (SELECT max(entry) FROM history WHERE turn = ?1 - 1 AND NOT undone) AND must_order AND NOT bot "
      "AND player NOT IN (SELECT player FROM orders JOIN history USING (entry) "
      "                   WHERE orders.turn = ?1 AND worth > 0 AND source != ?2 AND NOT undone)",
      turn, kSourceOfLatePass);
}

void Database::removeMissedTurns(int64_t turn) { sql_.execute("DELETE FROM missed_turns WHERE turn = ?", turn); }

int64_t Database::countMissedTurns(std::string_view player) const {
  return sql_.integer("SELECT count(*) FROM missed_turns WHERE player = ?", player);
}

std::vector<int64_t> Database::missedTurnsAfter(std::string_view player, int64_t turn) const {
  std::vector<int64_t> turns;
  for (Statement row = sql_.query("SELECT turn FROM missed_turns WHERE player = ? AND turn > ?", player, turn);
       row.next();)
    turns.push_back(row.integer(0));
  return turns;
}

void Database::addReceipt(const Receipt& receipt) {
  sql_.execute("INSERT OR REPLACE INTO receipts VALUES (?, ?, ?)", receipt.name, receipt.modified,
               static_cast<int64_t>(receipt.checksum));
}

std::vector<Receipt> Database::receipts() const {
  std::vector<Receipt> all;
  for (Statement row = sql_.query("SELECT name, modified, checksum FROM receipts"); row.next();) {
    all.push_back({row.text(0), row.integer(1), static_cast<uint64_t>(row.integer(2))});
  }
  return all;
}

void Database::removeReceipt(const Receipt& receipt) {
  sql_.execute("DELETE FROM receipts WHERE name = ?", receipt.name);
}

}  // namespace pbml::storage
