#include "host/storage/database.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cstring>

#include <fmt/format.h>
#include "host/engine/snapshot/errors.hpp"
#include "host/engine/snapshot/stream.hpp"
#include "host/storage/errors.hpp"

namespace pbml::storage {

Database Database::open(const std::filesystem::path& file) {
  const FileStamp stamp = stampOf(file);
  Database database(openCurrentFormat(file));
  database.stamp_ = stamp;
  return database;
}

Database Database::create(const std::filesystem::path& file, std::filesystem::path shownPath, const vm::Seed& seed) {
  Database database(Connection(file, std::move(shownPath), Connection::Pages::Checked));
  // Nobody sees the file until it is complete, and its last transaction brings all of it to the disk.
  database.sql_.script("PRAGMA synchronous = OFF");
  createTables(database.sql_);
  const std::string bytes(seed.begin(), seed.end());
  database.sql_.execute("INSERT INTO game VALUES (?, ?)", Blob{bytes}, checksumOf(bytes));
  database.sql_.script("PRAGMA synchronous = EXTRA");
  return database;
}

void Database::reopenIfReplaced() {
  if (!sql_.isInTransaction() && stampOf(sql_.path()) != stamp_) *this = open(sql_.path());
}

void Database::shrink() {
  if (sql_.integer("PRAGMA freelist_count") != 0)
    sql_.script("PRAGMA cache_spill = ON; VACUUM; PRAGMA cache_spill = OFF");
}

void Database::verify() const {
  const Transaction reading(sql_, Transaction::Mode::Read);
  sql_.checkStructure();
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
  try {
    std::string bytes = snapshot(entry.id);
    snapshot::checkEnvelope(bytes);
    return bytes;
  } catch (const snapshot::BadState& error) {
    throwBadSnapshot(entry, error);
  }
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

void Database::replaceToken(std::string_view player, std::string_view token) {
  sql_.execute("INSERT INTO former_tokens SELECT player, token FROM tokens WHERE player = ?", player);
  sql_.execute("UPDATE tokens SET token = ?, checksum = ? WHERE player = ?", token, checksumOf(token), player);
}

std::vector<std::string> Database::formerTokens(std::string_view player) const {
  return sql_.query("SELECT token FROM former_tokens WHERE player = ?", player).allTexts();
}

std::vector<std::string> Database::everyPlayer() const { return sql_.query("SELECT player FROM tokens").allTexts(); }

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
  for (const auto& [name, value] : files.options) add("option", name, value);
  if (!files.guide.empty()) add("guide", std::string(kGuideFileName), files.guide);
  if (!files.picture.empty()) add("picture", std::string(kPictureFileName), files.picture);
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
    } else if (row.view(0) == "picture") {
      files.picture = bytes;
    } else if (row.view(0) == "guide") {
      files.guide = bytes;
    } else {
      (row.view(0) == "table"    ? files.tables
       : row.view(0) == "option" ? files.options
                                 : files.sources)[row.text(1)] = bytes;
    }
  }
  if (files.sources.empty()) sql_.throwDamaged("its rules are missing");
  return files;
}

std::string Database::picture(int64_t id) const {
  Statement row = sql_.query("SELECT bytes, checksum FROM rule_files WHERE rules = ? AND kind = 'picture'", id);
  return row.next() ? std::string(checked(row, 0, "a file of the rules")) : std::string();
}

uint64_t Database::fingerprintOfRules(int64_t id) const {
  std::string listing;
  for (Statement row = sql_.query("SELECT path, checksum FROM rule_files WHERE rules = ? ORDER BY kind, path", id);
       row.next();) {
    listing += fmt::format("{} {}\n", row.view(0), row.integer(1));
  }
  return snapshot::checksum(listing);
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
