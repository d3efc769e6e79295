#include <fmt/format.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "core/version.hpp"
#include "host/storage/database.hpp"

namespace pbml::storage {
namespace {

constexpr std::array<std::string_view, 5> kEntryKindNames = {"new", "run", "join", "load", "upgrade"};

/// SQLite copies a whole row to write it, and holds none above a gigabyte.
constexpr size_t kSnapshotPartBytes = size_t{1} << 20U;

std::vector<std::string> linesOfArgument(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

}  // namespace

std::string_view nameOf(EntryKind kind) { return kEntryKindNames[static_cast<size_t>(kind)]; }

int64_t Database::addEntry(const Entry& entry, const std::vector<SeatRow>& seats, std::string_view snapshot) {
  const vm::Limits& limits = entry.limits;
  sql_.execute("INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)", nameOf(entry.kind),
               fmt::format("{}", fmt::join(entry.dropped, "\n")), entry.rules, entry.turn, entry.turnName,
               entry.waitingStep, entry.over, limits.callDepth, limits.rounds, limits.waves, limits.priorityOrders,
               limits.steps, now(), kVersion);
  const int64_t id = sql_.lastRowId();
  int64_t number = 0;
  for (const SeatRow& seat : seats) {
    sql_.execute("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?)", id, number++, seat.name, seat.bot, seat.playing,
                 seat.mustOrder, seat.winner);
  }
  for (int64_t part = 0; !snapshot.empty(); ++part) {
    const std::string_view bytes = snapshot.substr(0, kSnapshotPartBytes);
    sql_.execute("INSERT INTO snapshots VALUES (?, ?, ?)", id, part, Blob{bytes});
    snapshot.remove_prefix(bytes.size());
  }
  return id;
}

std::vector<Entry> Database::entriesWhere(std::string_view condition, int64_t parameter) const {
  const std::string query = fmt::format(
      "SELECT entry, kind, argument, rules, turn, turn_name, waiting_step, game_over, max_depth, max_rounds, "
      "max_waves, max_priority_orders, max_steps FROM history WHERE NOT undone AND {}",
      condition);
  std::vector<Entry> entries;
  for (Statement row = sql_.query(query, parameter); row.next();) {
    const auto* const kind = std::ranges::find(kEntryKindNames, row.view(1));
    const vm::Limits limits{row.integer(8), row.integer(9), row.integer(10), row.integer(11), row.integer(12)};
    const int64_t turn = row.integer(4);
    if (kind == kEntryKindNames.end() || turn < 0 || turn == INT64_MAX || limits.callDepth > vm::kMaxCallDepth) {
      sql_.throwDamaged("an entry of its history makes no sense");
    }
    entries.push_back({row.integer(0), static_cast<EntryKind>(kind - kEntryKindNames.begin()),
                       linesOfArgument(row.text(2)), row.integer(3), turn, row.text(5), row.text(6), row.boolean(7),
                       limits});
  }
  return entries;
}

Entry Database::head() const { return entryBefore({INT64_MAX}); }

Entry Database::entryBefore(const Entry& entry) const {
  const std::vector<Entry> found = entriesWhere("entry < ? ORDER BY entry DESC LIMIT 1", entry.id);
  if (found.empty()) sql_.throwDamaged("its history has no beginning");
  return found[0];
}

std::optional<Entry> Database::lastEntryOfTurn(int64_t turn) const {
  const std::vector<Entry> found = entriesWhere("turn = ? ORDER BY entry DESC LIMIT 1", turn);
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::vector<Entry> Database::entriesFromTurn(int64_t turn) const {
  return entriesWhere("turn >= ? ORDER BY entry", turn);
}

void Database::markUndone(const Entry& entry) {
  sql_.execute("UPDATE history SET undone = 1 WHERE entry = ?", entry.id);
}

std::string Database::snapshot(int64_t entry) const {
  std::string bytes;
  bytes.reserve(static_cast<size_t>(sql_.integer("SELECT sum(length(bytes)) FROM snapshots WHERE entry = ?", entry)));
  for (Statement row = sql_.query("SELECT bytes FROM snapshots WHERE entry = ? ORDER BY part", entry); row.next();) {
    bytes += row.view(0);
  }
  return bytes;
}

std::vector<SeatRow> Database::seats(int64_t entry) const {
  std::vector<SeatRow> seats;
  Statement row =
      sql_.query("SELECT player, bot, playing, must_order, winner FROM seats WHERE entry = ? ORDER BY seat", entry);
  while (row.next()) seats.push_back({row.text(0), row.boolean(1), row.boolean(2), row.boolean(3), row.boolean(4)});
  return seats;
}

void Database::addReport(int64_t entry, std::string_view player, std::string_view format, std::string_view text) {
  std::string bytes(ZSTD_compressBound(text.size()), '\0');
  const size_t size = ZSTD_compress(bytes.data(), bytes.size(), text.data(), text.size(), 1);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  bytes.resize(size);
  sql_.execute("INSERT INTO reports VALUES (?, ?, ?, ?, ?)", entry, player, format, checksumOf(bytes), Blob{bytes});
}

std::optional<std::string> Database::report(int64_t entry, std::string_view player, std::string_view format) const {
  Statement row = sql_.query("SELECT bytes, checksum FROM reports WHERE entry = ? AND player = ? AND format = ?", entry,
                             player, format);
  if (!row.next()) return std::nullopt;
  const std::string_view bytes = checked(row, 0, "a report");
  // No block of a frame is shorter than 4 bytes, and the codes for an unknown size are larger than any size.
  const uint64_t size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  if (size > bytes.size() / 4 * ZSTD_BLOCKSIZE_MAX) sql_.throwDamaged("a report cannot be read");
  std::string text(size, '\0');
  if (ZSTD_decompress(text.data(), size, bytes.data(), bytes.size()) != size)
    sql_.throwDamaged("a report cannot be read");
  return text;
}

}  // namespace pbml::storage
