#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compiler/input/world_files.hpp"
#include "host/engine/snapshot/errors.hpp"
#include "host/storage/deltas.hpp"
#include "host/storage/folder.hpp"
#include "host/storage/formats.hpp"
#include "host/storage/sqlite.hpp"
#include "vm/options.hpp"

namespace pbml::storage {

enum class EntryKind : uint8_t { New, Run, Join, Load, Upgrade, Seat };

/// The command that makes such an entry.
std::string_view nameOf(EntryKind kind);

/// One change to a game, and where it left the game.
struct Entry {
  int64_t id = 0;
  EntryKind kind = EntryKind::New;
  /// What an upgrade dropped, or a `SeatChange`.
  std::vector<std::string> arguments = {};
  int64_t rules = 0;
  int64_t turn = 0;
  std::string turnName = {};
  /// Empty between turns.
  std::string waitingStep = {};
  bool over = false;
  /// They decide which orders fail, so a replay needs them.
  vm::Limits limits = {};
  /// When it was made, in nanoseconds since 1970.
  int64_t time = 0;
  /// An earlier release may have had faults that this one has corrected, so its turns may come out otherwise.
  bool byEarlierRelease = false;
  /// Whether it waits for answers, and not for the holder of priority.
  bool asking = false;

  /// An id alone may come to mean another entry, when a backup takes the place of the database.
  bool isSame(const Entry& other) const { return id == other.id && time == other.time; }
  bool waiting() const { return !waitingStep.empty(); }
  int64_t turnToOrder() const { return waiting() ? turn : turn + 1; }
};

struct SeatRow {
  std::string name;
  bool bot = false;
  bool playing = true;
  /// While a turn waits, true only of the players whom it waits for.
  bool mustOrder = true;
  bool winner = false;
  /// For each seat, whether this player knows of that one. Empty in an entry that was migrated from format 1.
  std::vector<bool> sees = {};
};

/// What the rules made of a sheet of orders when it came. One whose lines are all refused is kept so that the report
/// can answer it, but its player is still awaited. The numbers are stored.
enum class SheetWorth : uint8_t { Refused = 0, Empty = 1, Good = 2 };

/// The source of the `pass` that a server gives for a player who is late.
inline constexpr std::string_view kSourceOfLatePass = "deadline";

/// The source of a built-in bot's part of a `host::Transcript`. It is stored as used, and is never pending.
inline constexpr std::string_view kSourceOfBot = "bot";

struct StoredOrders {
  int64_t id = 0;
  std::string player;
  std::string bytes;
  /// `submit`, or the name of a file in the inbox.
  std::string source;
  /// If `undo` put them back, this is the run of the turn that is to read them, from 1. Otherwise it is 0.
  int64_t run = 0;
  SheetWorth worth = SheetWorth::Good;
  /// If false, they run with the turn, but their player is still awaited.
  bool ready = true;
  /// What the sender calls this attempt to store them, or empty.
  std::string request = {};
  /// When they came, in nanoseconds since 1970. It is set as they are stored.
  int64_t time = 0;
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
  /// Refuses a file that is no game's database, or a newer release's, and migrates an older one.
  static Database open(const std::filesystem::path& file);
  /// Fills an empty file with the tables of a game that has no history yet. `shownPath` is what messages call it.
  static Database create(const std::filesystem::path& file, std::filesystem::path shownPath, const vm::Seed& seed);
  explicit Database(Connection sql) : sql_(std::move(sql)) {}

  const Connection& connection() const { return sql_; }
  /// Opens the file again if it has changed. SQLite sees what other programs write through it, but not a backup that
  /// was copied or moved over the file. Within a transaction this does nothing.
  void reopenIfReplaced();
  /// Gives the room that is no longer used back to the file system. It makes its own transaction.
  void shrink();
  /// Reads the whole file, and checks its structure and every checksum.
  void verify() const;
  [[noreturn]] void throwBadSnapshot(const Entry& entry, const snapshot::BadState& error) const;

  vm::Seed seed() const;
  std::optional<std::string> setting(std::string_view name) const;
  void setSetting(std::string_view name, std::string_view value);

  /// A player who joins again after an `undo` keeps the token they had.
  void addToken(std::string_view player, std::string_view token);
  void replaceToken(std::string_view player, std::string_view token);
  std::string token(std::string_view player) const;
  std::vector<std::string> formerTokens(std::string_view player) const;
  /// Those who have ever had a seat, also if their joining was undone.
  std::vector<std::string> everyPlayer() const;

  int64_t addRules(const WorldFiles& files);
  WorldFiles rules(int64_t id) const;
  /// Empty if those rules have none.
  std::string picture(int64_t id) const;
  /// Tells two versions of the rules apart even if they have the same id, as they may in a game and its backup.
  uint64_t fingerprintOfRules(int64_t id) const;

  // History. Entries that are undone stay in the file, but none of these finds them.

  /// Sets its id and its time. Its snapshot must be added in the same transaction.
  void addEntry(Entry& entry, const std::vector<SeatRow>& seats);
  Entry head() const;
  /// The set-up, unless the game has been pruned.
  Entry firstEntry() const;
  std::optional<Entry> lastEntryOfTurn(int64_t turn) const;
  std::vector<Entry> entriesFromTurn(int64_t turn) const;
  /// It changes whenever orders could come to mean something else, and so not when a seat is added or handed over.
  std::string basis() const;
  /// The turn in which the player first had a seat, or the earliest that is kept.
  int64_t firstTurnOf(std::string_view player) const;
  /// The id of the entry before that one, or 0.
  int64_t liveEntryBefore(int64_t entry) const;
  Entry entryBefore(const Entry& entry) const;
  void markUndone(const Entry& entry);
  void removeHistoryBefore(const Entry& first);
  /// The series that a snapshot after that entry's may go on with, and the whole snapshot that is its base.
  std::optional<PackedText> baseOfSnapshots(int64_t entry) const;
  /// Any thread may call this one. It gives a delta from the base, or else the snapshot itself.
  static PackedText packSnapshot(std::string snapshot, const std::optional<PackedText>& base);
  void addSnapshot(int64_t entry, const PackedText& snapshot);
  /// Throws `snapshot::BadState`. Whoever reads the snapshot checks it.
  std::string snapshot(int64_t entry) const;
  std::string checkedSnapshot(const Entry& entry) const;
  std::vector<SeatRow> seats(int64_t entry) const;

  void addReport(int64_t entry, std::string_view player, std::string_view format, const PackedText& text);
  std::optional<PackedText> packedReport(int64_t entry, std::string_view player, std::string_view format) const;
  /// Any thread may call this one.
  std::string unpack(const PackedText& text) const;
  std::optional<std::string> report(int64_t entry, std::string_view player, std::string_view format) const;

  // Orders.

  /// They are pending. Their `id` is ignored.
  void addOrders(int64_t turn, const StoredOrders& orders);
  /// Marks those that the player has pending as replaced.
  void replaceOrders(int64_t turn, std::string_view player);
  /// Whether a sheet for that turn has been stored under that key.
  bool hasRequest(int64_t turn, std::string_view player, std::string_view request) const;
  /// The latest that the player sent themselves and a run has read, after the number of their turn.
  std::optional<std::pair<int64_t, StoredOrders>> latestUsedOrders(std::string_view player) const;
  /// Nothing if the player has none pending.
  std::optional<SheetWorth> worthOfPendingOrders(int64_t turn, std::string_view player) const;
  /// By run, then as they came.
  std::vector<StoredOrders> pendingOrders(int64_t turn) const;
  /// A sheet does not count if its lines are all refused, or its player is not ready.
  std::vector<std::string> playersWithPendingOrders(int64_t turn) const;
  void postponeOrders(int64_t turn, int64_t run);
  void markUsed(const StoredOrders& orders, int64_t entry);
  /// Takes only their player, bytes and source.
  void addUsedOrders(const Entry& entry, const StoredOrders& orders);
  std::vector<StoredOrders> ordersUsedBy(const Entry& entry) const;

  /// Notes each person who had to order when that turn began, and sent nothing that counts before it ended.
  void addMissedTurns(int64_t turn);
  void removeMissedTurns(int64_t turn);
  int64_t countMissedTurns(std::string_view player) const;
  std::vector<int64_t> missedTurnsAfter(std::string_view player, int64_t turn) const;

  void addReceipt(const Receipt& receipt);
  std::vector<Receipt> receipts() const;
  void removeReceipt(const Receipt& receipt);

 private:
  static int64_t checksumOf(std::string_view bytes);
  /// The bytes in a column that is followed by their checksum.
  std::string_view checked(const Statement& row, int column, std::string_view what) const;
  static int64_t now();
  std::vector<Entry> entriesWhere(std::string_view condition, int64_t parameter) const;

  /// The bytes as they lie in the table, which may be a delta.
  std::string storedSnapshot(int64_t entry) const;
  int64_t sizeOfSnapshot(int64_t entry) const;
  std::vector<StoredOrders> readOrders(Statement rows) const;

  Connection sql_;
  /// That of the file just before it was opened.
  FileStamp stamp_ = {};
};

}  // namespace pbml::storage
