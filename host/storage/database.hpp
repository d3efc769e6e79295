#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compiler/input/world_files.hpp"
#include "host/engine/snapshot/errors.hpp"
#include "host/storage/sqlite.hpp"
#include "vm/options.hpp"

namespace pbml::storage {

inline constexpr int64_t kDatabaseFormat = 1;

enum class EntryKind : uint8_t { New, Run, Join, Load, Upgrade };

/// The command that makes such an entry.
std::string_view nameOf(EntryKind kind);

/// One change to a game, and where it left the game.
struct Entry {
  int64_t id = 0;
  EntryKind kind = EntryKind::New;
  /// Of an upgrade.
  std::vector<std::string> dropped = {};
  int64_t rules = 0;
  int64_t turn = 0;
  std::string turnName = {};
  /// Empty between turns.
  std::string waitingStep = {};
  bool over = false;
  /// They decide which orders fail, so a replay needs them.
  vm::Limits limits = {};

  bool waiting() const { return !waitingStep.empty(); }
  int64_t turnToOrder() const { return waiting() ? turn : turn + 1; }
};

struct SeatRow {
  std::string name;
  bool bot = false;
  bool playing = true;
  /// While a turn waits, true only of the player whom it waits for.
  bool mustOrder = true;
  bool winner = false;
};

struct StoredOrders {
  int64_t id = 0;
  std::string player;
  std::string bytes;
  /// `submit`, or the name of a file in the inbox.
  std::string source;
  /// Of orders that `undo` put back: the run of the turn that is to read them, from 1. Else 0.
  int64_t run = 0;
};

/// Tells a file of the inbox that has been read from a later one of the same name.
struct Receipt {
  std::string name;
  int64_t modified = 0;
  uint64_t checksum = 0;

  bool operator==(const Receipt&) const = default;
};

/// The tables of `game.db`. Whatever is read has had its checksum checked. Changes need a `Transaction`.
class Database {
 public:
  /// Refuses a file that is no game's database, or a newer release's.
  static Database open(const std::filesystem::path& file);
  /// Takes an empty file, for `createTables`.
  Database(const std::filesystem::path& file, std::filesystem::path shownPath) : sql_(file, std::move(shownPath)) {}

  const Connection& connection() const { return sql_; }
  void createTables(const vm::Seed& seed);
  int64_t sizeInBytes() const;
  /// Reads the whole file, and checks its structure and every checksum.
  void verify() const;
  [[noreturn]] void throwBadSnapshot(const Entry& entry, const snapshot::BadState& error) const;

  vm::Seed seed() const;
  std::optional<std::string> setting(std::string_view name) const;
  void setSetting(std::string_view name, std::string_view value);
  /// A player who joins again after an `undo` keeps the token they had.
  void addToken(std::string_view player, std::string_view token);
  std::string token(std::string_view player) const;

  int64_t addRules(const WorldFiles& files);
  WorldFiles rules(int64_t id) const;

  // History. Entries that are undone stay in the file, but none of these finds them.

  /// Returns its id.
  int64_t addEntry(const Entry& entry, const std::vector<SeatRow>& seats, std::string_view snapshot);
  Entry head() const;
  std::optional<Entry> lastEntryOfTurn(int64_t turn) const;
  std::vector<Entry> entriesFromTurn(int64_t turn) const;
  Entry entryBefore(const Entry& entry) const;
  void markUndone(const Entry& entry);
  /// Its reader checks it.
  std::string snapshot(int64_t entry) const;
  std::string checkedSnapshot(const Entry& entry) const;
  std::vector<SeatRow> seats(int64_t entry) const;

  void addReport(int64_t entry, std::string_view player, std::string_view format, std::string_view text);
  std::optional<std::string> report(int64_t entry, std::string_view player, std::string_view format) const;

  // Orders.

  /// They are pending. Their `id` is ignored.
  void addOrders(int64_t turn, const StoredOrders& orders);
  /// Returns whether the player had any pending.
  bool replaceOrders(int64_t turn, std::string_view player);
  /// By run, then as they came.
  std::vector<StoredOrders> pendingOrders(int64_t turn) const;
  std::vector<std::string> playersWithPendingOrders(int64_t turn) const;
  void postponeOrders(int64_t turn, int64_t run);
  void markUsed(const StoredOrders& orders, int64_t entry);
  std::vector<StoredOrders> ordersUsedBy(const Entry& entry) const;

  void addReceipt(const Receipt& receipt);
  std::vector<Receipt> receipts() const;
  void removeReceipt(const Receipt& receipt);

 private:
  static int64_t checksumOf(std::string_view bytes);
  /// The bytes in a column that is followed by their checksum.
  std::string_view checked(const Statement& row, int column, std::string_view what) const;
  static int64_t now();
  std::vector<Entry> entriesWhere(std::string_view condition, int64_t parameter) const;
  std::vector<StoredOrders> readOrders(Statement rows) const;

  Connection sql_;
};

}  // namespace pbml::storage
