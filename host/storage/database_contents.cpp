// The bulk of a database: snapshots and reports, stored whole or as deltas.

#include <fmt/core.h>

#include <fmt/format.h>
#include "core/debug/assert.hpp"
#include "host/engine/snapshot/stream.hpp"
#include "host/storage/database.hpp"
#include "host/storage/deltas.hpp"

namespace pbml::storage {
namespace {

/// SQLite copies a whole row to write it, and holds none above a gigabyte.
constexpr size_t kSnapshotPartBytes = size_t{1} << 20U;

/// The columns from which `seriesIn` reads, in both tables.
constexpr std::string_view kSeriesColumns = "entry, base, deltas, delta_bytes";

/// The series to which a row belongs, without the size of its base.
std::optional<DeltaSeries> seriesIn(Statement row) {
  if (!row.next()) return std::nullopt;
  return DeltaSeries{row.integer(row.integer(1) == 0 ? 0 : 1), 0, row.integer(2), row.integer(3)};
}

/// What a snapshot holds once it is decompressed; nothing if that is too much for a delta.
std::optional<std::string> contentOfSnapshot(std::string_view bytes) {
  if (bytes.size() > kMaxDeltaContentBytes) return std::nullopt;
  std::string content;
  for (snapshot::Reader reader(bytes); !reader.atEnd();) {
    content += reader.some(kMaxDeltaContentBytes);
    if (content.size() > kMaxDeltaContentBytes) return std::nullopt;
  }
  return content;
}

}  // namespace

int64_t Database::sizeOfSnapshot(int64_t entry) const {
  return sql_.integer("SELECT sum(length(bytes)) FROM snapshots WHERE entry = ?", entry);
}

std::string Database::storedSnapshot(int64_t entry) const {
  std::string bytes;
  bytes.reserve(static_cast<size_t>(sizeOfSnapshot(entry)));
  for (Statement row = sql_.query("SELECT bytes FROM snapshots WHERE entry = ? ORDER BY part", entry); row.next();) {
    bytes += row.view(0);
  }
  return bytes;
}

std::optional<PackedText> Database::baseOfSnapshots(int64_t entry) const {
  // Only what this release wrote serves as a base, so that both have the same format of snapshot.
  std::optional<DeltaSeries> series = seriesIn(sql_.query(
      fmt::format("SELECT {} FROM snapshots JOIN history USING (entry) WHERE entry = ? AND part = 0 AND format = ?",
                  kSeriesColumns),
      entry, kDatabaseFormat));
  if (!series) return std::nullopt;
  series->baseBytes = sizeOfSnapshot(series->base);
  if (std::cmp_greater(series->baseBytes, kMaxDeltaContentBytes)) return std::nullopt;
  return PackedText{storedSnapshot(series->base), {}, *series};
}

PackedText Database::packSnapshot(std::string snapshot, const std::optional<PackedText>& base) {
  const std::optional<std::string> content = base ? contentOfSnapshot(snapshot) : std::nullopt;
  const std::optional<std::string> baseContent = content ? contentOfSnapshot(base->frame) : std::nullopt;
  if (baseContent && mayMakeGoodDelta(content->size(), baseContent->size())) {
    PackedText delta{compress(*content, *baseContent), {}, base->series};
    if (delta.series.tryToAdd(delta.frame.size())) return delta;
  }
  return {std::move(snapshot)};
}

void Database::addSnapshot(int64_t entry, const PackedText& snapshot) {
  PBML_ASSERT(sql_.isInTransaction(), "A snapshot is added in the transaction of its entry.");
  const DeltaSeries& series = snapshot.series;
  std::string_view bytes = snapshot.frame;
  for (int64_t part = 0; !bytes.empty(); ++part) {
    const std::string_view piece = bytes.substr(0, kSnapshotPartBytes);
    sql_.execute("INSERT INTO snapshots (entry, part, base, deltas, delta_bytes, bytes) VALUES (?, ?, ?, ?, ?, ?)",
                 entry, part, series.base, series.deltas, series.deltaBytes, Blob{piece});
    bytes.remove_prefix(piece.size());
  }
}

std::string Database::snapshot(int64_t entry) const {
  const Transaction reading(sql_, Transaction::Mode::Read);
  const int64_t base = sql_.integer("SELECT base FROM snapshots WHERE entry = ? AND part = 0", entry);
  if (base == 0) return storedSnapshot(entry);
  const std::optional<std::string> baseContent = contentOfSnapshot(storedSnapshot(base));
  const std::optional<std::string> content =
      baseContent ? decompress(storedSnapshot(entry), *baseContent) : std::nullopt;
  if (!content) throw snapshot::BadState("it does not fit the earlier state from which it is stored");
  snapshot::Writer writer(snapshot::Writer::Aim::Quick);
  writer.raw(*content);
  return writer.finish();
}

void Database::addReport(int64_t entry, std::string_view player, std::string_view format, const PackedText& text) {
  PBML_ASSERT(sql_.isInTransaction(), "A report is added in the transaction of its entry.");
  sql_.execute(
      "INSERT INTO reports (entry, player, format, base, deltas, delta_bytes, checksum, bytes) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      entry, player, format, text.series.base, text.series.deltas, text.series.deltaBytes, checksumOf(text.frame),
      Blob{text.frame});
}

std::optional<PackedText> Database::packedReport(int64_t entry, std::string_view player,
                                                 std::string_view format) const {
  const auto rowOf = [&](int64_t which) {
    return sql_.query(
        "SELECT bytes, checksum, base, deltas, delta_bytes FROM reports WHERE entry = ? AND player = ? AND format = ?",
        which, player, format);
  };
  Statement row = rowOf(entry);
  if (!row.next()) return std::nullopt;
  const int64_t base = row.integer(2);
  PackedText text{
      std::string(checked(row, 0, "a report")), {}, {base == 0 ? entry : base, 0, row.integer(3), row.integer(4)}};
  if (base == 0) return text;
  Statement whole = rowOf(base);
  if (!whole.next()) sql_.throwDamaged("a report cannot be read");
  text.base = checked(whole, 0, "a report");
  return text;
}

std::string Database::unpack(const PackedText& text) const {
  std::optional<std::string> unpacked = text.unpack();
  if (!unpacked) sql_.throwDamaged("a report cannot be read");
  return std::move(*unpacked);
}

std::optional<std::string> Database::report(int64_t entry, std::string_view player, std::string_view format) const {
  const std::optional<PackedText> text = packedReport(entry, player, format);
  return text ? std::optional(unpack(*text)) : std::nullopt;
}

void Database::removeHistoryBefore(const Entry& first) {
  // What later entries use as a base stays, though its own entry goes.
  sql_.execute("DELETE FROM snapshots WHERE entry < ?1 AND entry NOT IN (SELECT base FROM snapshots WHERE entry >= ?1)",
               first.id);
  sql_.execute(
      "DELETE FROM reports WHERE entry < ?1 AND (entry, player, format) NOT IN "
      "(SELECT base, player, format FROM reports WHERE entry >= ?1)",
      first.id);
  sql_.execute("DELETE FROM seats WHERE entry < ?", first.id);
  sql_.execute("DELETE FROM history WHERE entry < ?", first.id);
  sql_.execute("DELETE FROM orders WHERE turn <= ?", first.turn);
  sql_.execute("DELETE FROM rule_files WHERE rules NOT IN (SELECT rules FROM history)");
}

}  // namespace pbml::storage
