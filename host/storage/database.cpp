#include "host/storage/database.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cstring>

#include "embedded/database_schema.hpp"
#include "host/engine/snapshot/errors.hpp"
#include "host/engine/snapshot/stream.hpp"
#include "host/storage/errors.hpp"

namespace pbml::storage {
namespace {

/// "PbML" in ASCII.
constexpr int64_t kApplicationId = 0x50624D4C;

}  // namespace

Database Database::open(const std::filesystem::path& file) {
  Database database(file, file);
  const Connection& sql = database.sql_;
  if (sql.integer("PRAGMA application_id") != kApplicationId) sql.throwDamaged("it is not the database of a PbML game");
  const int64_t format = sql.integer("PRAGMA user_version");
  if (format > kDatabaseFormat) {
    sql.throwNewer(fmt::format("it has format {}, and this release reads formats up to {}", format, kDatabaseFormat));
  }
  if (format < 1) sql.throwDamaged("it has no format number");
  return database;
}

void Database::createTables(const vm::Seed& seed) {
  sql_.script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId, kDatabaseFormat));
  for (const EmbeddedFile& file : embedded::databaseSchema()) sql_.script(std::string(file.content));
  const std::string bytes(seed.begin(), seed.end());
  sql_.execute("INSERT INTO game VALUES (?, ?)", Blob{bytes}, checksumOf(bytes));
}

int64_t Database::sizeInBytes() const { return sql_.integer("PRAGMA page_count") * sql_.integer("PRAGMA page_size"); }

void Database::verify() const {
  if (Statement check = sql_.query("PRAGMA integrity_check(1)"); check.next() && check.view(0) != "ok") {
    sql_.throwDamaged(check.view(0).substr(check.view(0).rfind('\n') + 1));
  }
  seed();
  const auto checkAll = [&](std::string_view query, std::string_view what) {
    for (Statement rows = sql_.query(query); rows.next();) checked(rows, 0, what);
  };
  checkAll("SELECT token, checksum FROM tokens", "a token");
  checkAll("SELECT bytes, checksum FROM rule_files", "a file of the rules");
  checkAll("SELECT bytes, checksum FROM reports", "a report");
  checkAll("SELECT bytes, checksum FROM orders", "a player's orders");
  for (const Entry& entry : entriesFromTurn(0)) checkedSnapshot(entry);
}

std::string Database::checkedSnapshot(const Entry& entry) const {
  std::string bytes = snapshot(entry.id);
  try {
    snapshot::checkEnvelope(bytes);
  } catch (const snapshot::BadState& error) {
    throwBadSnapshot(entry, error);
  }
  return bytes;
}

void Database::throwBadSnapshot(const Entry& entry, const snapshot::BadState& error) const {
  const std::string cause = fmt::format("the state of turn {} cannot be read ({})", entry.turn, error.what());
  if (dynamic_cast<const snapshot::NewerFormat*>(&error) != nullptr) sql_.throwNewer(cause);
  sql_.throwDamaged(cause);
}

vm::Seed Database::seed() const {
  Statement row = sql_.query("SELECT seed, checksum FROM game");
  vm::Seed seed{};
  if (!row.next() || checked(row, 0, "the seed").size() != seed.size()) sql_.throwDamaged("it has no seed");
  std::memcpy(seed.data(), row.view(0).data(), seed.size());
  return seed;
}

std::optional<std::string> Database::setting(std::string_view name) const {
  Statement row = sql_.query("SELECT value FROM settings WHERE name = ?", name);
  return row.next() ? std::optional(row.text(0)) : std::nullopt;
}

void Database::setSetting(std::string_view name, std::string_view value) {
  sql_.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value);
}

void Database::addToken(std::string_view player, std::string_view token) {
  sql_.execute("INSERT OR IGNORE INTO tokens VALUES (?, ?, ?)", player, token, checksumOf(token));
}

std::string Database::token(std::string_view player) const {
  Statement row = sql_.query("SELECT token, checksum FROM tokens WHERE player = ?", player);
  if (!row.next()) sql_.throwDamaged(fmt::format("it has no token for {}", player));
  return std::string(checked(row, 0, "a token"));
}

int64_t Database::addRules(const WorldFiles& files) {
  const int64_t id = sql_.integer("SELECT max(rules) FROM rule_files") + 1;
  const auto add = [&](std::string_view kind, const std::string& path, const std::string& bytes) {
    sql_.execute("INSERT INTO rule_files VALUES (?, ?, ?, ?, ?)", id, kind, path, checksumOf(bytes), Blob{bytes});
  };
  add("phases", files.phasesPath, files.phases);
  for (const auto& [path, bytes] : files.sources) add("source", path, bytes);
  for (const auto& [path, bytes] : files.tables) add("table", path, bytes);
  return id;
}

WorldFiles Database::rules(int64_t id) const {
  WorldFiles files;
  for (Statement row = sql_.query("SELECT kind, path, bytes, checksum FROM rule_files WHERE rules = ?", id);
       row.next();) {
    const std::string_view bytes = checked(row, 2, "a file of the rules");
    if (row.view(0) == "phases") {
      files.phasesPath = row.view(1);
      files.phases = bytes;
    } else {
      (row.view(0) == "table" ? files.tables : files.sources)[row.text(1)] = bytes;
    }
  }
  if (files.sources.empty()) sql_.throwDamaged("its rules are missing");
  return files;
}

int64_t Database::checksumOf(std::string_view bytes) { return static_cast<int64_t>(snapshot::checksum(bytes)); }

std::string_view Database::checked(const Statement& row, int column, std::string_view what) const {
  const std::string_view bytes = row.view(column);
  if (checksumOf(bytes) != row.integer(column + 1)) sql_.throwDamaged(fmt::format("the checksum of {} is wrong", what));
  return bytes;
}

int64_t Database::now() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace pbml::storage
