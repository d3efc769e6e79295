#include "host/storage/formats.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <vector>

#include <fmt/ranges.h>
#include "core/debug/assert.hpp"
#include "core/io/descriptor.hpp"
#include "embedded/database_schema.hpp"
#include "host/storage/page_checksums.hpp"

namespace pbml::storage {
namespace {

namespace fs = std::filesystem;

/// "PbML" in ASCII.
constexpr int64_t kApplicationId = 0x50624D4C;

struct OldTable {
  std::string_view name;
  std::string_view columns;
};

/// Each of these columns is in the current format too, where every other column has a default.
constexpr std::array kTablesOfFormat1 = {
    OldTable{"game", "seed, checksum"},
    OldTable{"settings", "name, value"},
    OldTable{"tokens", "player, token, checksum"},
    OldTable{"rule_files", "rules, kind, path, checksum, bytes"},
    OldTable{"history",
             "entry, kind, argument, rules, turn, turn_name, waiting_step, game_over, max_depth, max_rounds, "
             "max_waves, max_priority_orders, max_steps, time, pbml_release, undone"},
    OldTable{"snapshots", "entry, part, bytes"},
    OldTable{"seats", "entry, seat, player, bot, playing, must_order, winner"},
    OldTable{"reports", "entry, player, format, checksum, bytes"},
    OldTable{"orders", "id, turn, player, status, entry, run, source, time, checksum, bytes"},
    OldTable{"receipts", "name, modified, checksum"},
};

void runSchemaScript(const Connection& sql, std::string_view name) {
  const auto files = embedded::databaseSchema();
  const auto file = std::ranges::find(files, name, &EmbeddedFile::path);
  PBML_ASSERT(file != files.end(), "The script is among those in host/storage/schema.");
  sql.script(std::string(file->content));
}

void copyRows(const Connection& from, const Connection& to, const OldTable& table) {
  const std::vector<char> parameters(static_cast<size_t>(std::ranges::count(table.columns, ',')) + 1, '?');
  Statement insert =
      to.query(fmt::format("INSERT INTO {} ({}) VALUES ({})", table.name, table.columns, fmt::join(parameters, ", ")));
  for (Statement row = from.query(fmt::format("SELECT {} FROM {}", table.columns, table.name)); row.next();) {
    insert.runWith(row);
  }
}

/// Opens a new file, which is empty or has the bytes of `source`. The file loses its name before anything is written to
/// it, so that a kill leaves nothing behind.
Connection openUnnamedDatabase(const fs::path& folder, const fs::path& shownPath, const Connection* source = nullptr) {
  std::string name = (folder / ".game-XXXXXX").string();
  const Descriptor file(::mkstemp(name.data()));
  if (!file.isOpen()) throwErrno("copy", shownPath);
  Connection sql(name, shownPath, Connection::Pages::Checked);
  ::unlink(name.c_str());
  if (source != nullptr) source->readBytes([&](std::string_view piece) { file.write(piece, folder); });
  sql.script("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA cache_spill = ON");
  return sql;
}

/// Pages cannot gain a checksum where they lie, so the game is written anew and copied back over the old pages.
/// SQLite's journal makes that all or nothing, and programs that have the file open stay with the right file.
void migrateInPlace(const Connection& old) {
  old.script("PRAGMA journal_mode = DELETE");
  // This keeps the lock until the connection is closed, since the copying must make its own transaction.
  old.script("BEGIN EXCLUSIVE; PRAGMA locking_mode = EXCLUSIVE; COMMIT");
  if (formatOf(old) == kDatabaseFormat) return;
  old.overwriteWith(migratedCopy(old, fs::absolute(old.path()).parent_path()));
}

bool mayWrite(const fs::path& file) {
  return ::access(file.c_str(), W_OK) == 0 && ::access(fs::absolute(file).parent_path().c_str(), W_OK) == 0;
}

}  // namespace

void createTables(const Connection& sql) {
  sql.script(fmt::format("PRAGMA page_size = {}", kPageBytes));
  sql.reserveInEachPage(kPageChecksumBytes);
  const Transaction transaction(sql, Transaction::Mode::Write);
  sql.script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId, kDatabaseFormat));
  runSchemaScript(sql, "2.sql");
  transaction.commit();
}

int64_t formatOf(const Connection& sql) {
  if (sql.integer("PRAGMA application_id") != kApplicationId) sql.throwDamaged("it is not the database of a PbML game");
  const int64_t format = sql.integer("PRAGMA user_version");
  if (format > kDatabaseFormat) {
    sql.throwNewer(fmt::format("it has format {}, and this release reads formats up to {}", format, kDatabaseFormat));
  }
  if (format < 1) sql.throwDamaged("it has no format number");
  // Only pages with checksums have reserved bytes. Migrating such a file would make its damage look sound.
  if (format == 1 && sql.reserveInEachPage(-1) != 0) sql.throwDamaged("its format number is wrong");
  return format;
}

Connection openCurrentFormat(const fs::path& file) {
  // A journal that a kill has left may hold pages of format 1, so it is rolled back by a connection that adds nothing.
  if (const Connection plain(file, file, Connection::Pages::Plain); formatOf(plain) < kDatabaseFormat) {
    if (!mayWrite(file)) {
      Connection copy = migratedCopy(plain, fs::temp_directory_path());
      copy.script("PRAGMA query_only = ON");
      return copy;
    }
    migrateInPlace(plain);
  }
  return {file, file, Connection::Pages::Checked};
}

Connection migratedCopy(const Connection& old, const fs::path& folder) {
  const Transaction reading(old, Transaction::Mode::Read);
  old.checkStructure();
  Connection copy = openUnnamedDatabase(folder, old.path());
  createTables(copy);
  {
    const Transaction writing(copy, Transaction::Mode::Write);
    for (const OldTable& table : kTablesOfFormat1) copyRows(old, copy, table);
    runSchemaScript(copy, "from_1.sql");
    writing.commit();
  }
  return copy;
}

Connection unnamedCopy(const Connection& source, const fs::path& folder) {
  return openUnnamedDatabase(folder, source.path(), &source);
}

}  // namespace pbml::storage
