#include "host/storage/database.hpp"

namespace pbml::storage {

void Database::addOrders(int64_t turn, const StoredOrders& orders) {
  sql_.execute("INSERT INTO orders VALUES (NULL, ?, ?, 'pending', NULL, ?, ?, ?, ?, ?)", turn, orders.player,
               orders.run, orders.source, now(), checksumOf(orders.bytes), Blob{orders.bytes});
}

bool Database::replaceOrders(int64_t turn, std::string_view player) {
  sql_.execute("UPDATE orders SET status = 'replaced' WHERE turn = ? AND status = 'pending' AND player = ?", turn,
               player);
  return sql_.integer("SELECT changes()") != 0;
}

std::vector<StoredOrders> Database::readOrders(Statement rows) const {
  std::vector<StoredOrders> all;
  while (rows.next()) {
    all.push_back({rows.integer(0), rows.text(1), std::string(checked(rows, 2, "a player's orders")), rows.text(4),
                   rows.integer(5)});
  }
  return all;
}

std::vector<StoredOrders> Database::pendingOrders(int64_t turn) const {
  return readOrders(
      sql_.query("SELECT id, player, bytes, checksum, source, run FROM orders WHERE turn = ? AND status = 'pending' "
                 "ORDER BY run, id",
                 turn));
}

std::vector<std::string> Database::playersWithPendingOrders(int64_t turn) const {
  std::vector<std::string> players;
  Statement row = sql_.query("SELECT DISTINCT player FROM orders WHERE turn = ? AND status = 'pending'", turn);
  while (row.next()) players.push_back(row.text(0));
  return players;
}

void Database::postponeOrders(int64_t turn, int64_t run) {
  sql_.execute("UPDATE orders SET run = ? WHERE turn = ? AND status = 'pending' AND run = 0", run, turn);
}

void Database::markUsed(const StoredOrders& orders, int64_t entry) {
  sql_.execute("UPDATE orders SET status = 'used', entry = ? WHERE id = ?", entry, orders.id);
}

std::vector<StoredOrders> Database::ordersUsedBy(const Entry& entry) const {
  return readOrders(sql_.query(
      "SELECT id, player, bytes, checksum, source, run FROM orders WHERE turn = ? AND status = 'used' AND entry = ? "
      "ORDER BY run, id",
      entry.turn, entry.id));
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
