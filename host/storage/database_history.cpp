#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>

#include <fmt/ranges.h>
#include "core/debug/assert.hpp"
#include "core/version.hpp"
#include "host/storage/database.hpp"

namespace pbml::storage {
namespace {

constexpr std::array<std::string_view, 6> kEntryKindNames = {"new", "run", "join", "load", "upgrade", "seat"};

std::vector<std::string> linesOfArgument(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

}  // namespace

std::string_view nameOf(EntryKind kind) { return kEntryKindNames[static_cast<size_t>(kind)]; }

void Database::addEntry(Entry& entry, const std::vector<SeatRow>& seats) {
  PBML_ASSERT(sql_.isInTransaction(), "An entry and all that belongs to it are added in one transaction.");
  const vm::Limits& limits = entry.limits;
  entry.time = now();
  sql_.execute(
      "INSERT INTO history (kind, argument, rules, turn, turn_name, waiting_step, game_over, max_depth, max_rounds, "
      "max_waves, max_priority_orders, max_steps, time, pbml_release, asking) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      nameOf(entry.kind), fmt::format("{}", fmt::join(entry.arguments, "\n")), entry.rules, entry.turn, entry.turnName,
      entry.waitingStep, entry.over, limits.callDepth, limits.rounds, limits.waves, limits.priorityOrders, limits.steps,
      entry.time, kVersion, entry.asking);
  entry.id = sql_.lastRowId();
  int64_t number = 0;
  for (const SeatRow& seat : seats) {
    std::string sees;
    for (const bool seen : seat.sees) sees += seen ? '1' : '0';
    sql_.execute(
        "INSERT INTO seats (entry, seat, player, bot, playing, must_order, winner, sees) VALUES (?, ?, ?, ?, ?, ?, ?, "
        "?)",
        entry.id, number++, seat.name, seat.bot, seat.playing, seat.mustOrder, seat.winner, sees);
  }
}

int64_t Database::liveEntryBefore(int64_t entry) const {
  return sql_.integer("SELECT entry FROM history WHERE entry < ? AND NOT undone ORDER BY entry DESC LIMIT 1", entry);
}

std::vector<Entry> Database::entriesWhere(std::string_view condition, int64_t parameter) const {
  const std::string query = fmt::format(
      "SELECT entry, kind, argument, rules, turn, turn_name, waiting_step, game_over, max_depth, max_rounds, "
      "max_waves, max_priority_orders, max_steps, time, format, pbml_release, asking FROM history WHERE NOT undone AND "
      "{}",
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
                       limits, row.integer(13), row.integer(14) < kDatabaseFormat || row.view(15) != kVersion,
                       row.boolean(16)});
  }
  return entries;
}

Entry Database::head() const { return entryBefore({INT64_MAX}); }

Entry Database::firstEntry() const {
  const std::vector<Entry> found = entriesWhere("entry > ? ORDER BY entry LIMIT 1", 0);
  if (found.empty()) sql_.throwDamaged("its history has no beginning");
  return found[0];
}

std::string Database::basis() const {
  return std::to_string(sql_.integer(
      "SELECT time FROM history WHERE NOT undone AND kind NOT IN ('join', 'seat') ORDER BY entry DESC LIMIT 1"));
}

int64_t Database::firstTurnOf(std::string_view player) const {
  return sql_.integer(
      "SELECT turn FROM seats JOIN history USING (entry) WHERE player = ? AND NOT undone ORDER BY entry LIMIT 1",
      player);
}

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
  // Turns never fall from one entry to the next, and this order lets SQLite use the index.
  return entriesWhere("turn >= ? ORDER BY turn, entry", turn);
}

void Database::markUndone(const Entry& entry) {
  sql_.execute("UPDATE history SET undone = 1 WHERE entry = ?", entry.id);
}

std::vector<SeatRow> Database::seats(int64_t entry) const {
  std::vector<SeatRow> seats;
  Statement row = sql_.query(
      "SELECT player, bot, playing, must_order, winner, sees FROM seats WHERE entry = ? ORDER BY seat", entry);
  while (row.next()) {
    seats.push_back({row.text(0), row.boolean(1), row.boolean(2), row.boolean(3), row.boolean(4)});
    for (const char digit : row.view(5)) seats.back().sees.push_back(digit == '1');
  }
  return seats;
}

}  // namespace pbml::storage
