#include "host/storage/backup.hpp"

#include <fmt/core.h>

#include <array>
#include <fstream>

#include <fmt/format.h>
#include "core/io/new_file.hpp"
#include "host/storage/clock.hpp"
#include "host/storage/database.hpp"
#include "host/storage/errors.hpp"

namespace pbml::storage {
namespace {

namespace fs = std::filesystem;

fs::path journalOf(const fs::path& database) { return database.string() + "-journal"; }

void writeCopy(const Connection& source, const fs::path& file) {
  NewFile copy(file, {.durable = true, .secret = true});
  source.readBytes([&](std::string_view piece) { copy.append(piece); });
  // A journal belongs to the file that had this name, and would be rolled back into the copy.
  std::error_code ignored;
  fs::remove(journalOf(file), ignored);
  copy.commit();
}

void refuseSameFile(const GameFolder& folder, const fs::path& file) {
  std::error_code ignored;
  if (fs::equivalent(file, folder.database(), ignored)) {
    throw StorageError(fmt::format("{} is the game's own database; name another file", file.string()));
  }
}

/// Whether the file is empty, or begins as SQLite's files do.
bool mayBeBackup(const fs::path& file) {
  constexpr std::string_view kMagic = "SQLite format 3";
  std::array<char, kMagic.size()> start{};
  std::ifstream stream(file, std::ios::binary);
  stream.read(start.data(), start.size());
  return stream.gcount() == 0 || std::string_view(start.data(), start.size()) == kMagic;
}

/// A copy of the backup in the current format, with its clock held, which is checked whole. The backup is not changed.
Database checkedCopyOf(const fs::path& file, const fs::path& folder) {
  const Connection plain(file, file, Connection::Pages::Plain);
  Database copy(formatOf(plain) < kDatabaseFormat ? migratedCopy(plain, folder) : unnamedCopy(plain, folder));
  copy.verify();
  // The backup's deadline is probably long past, and its orders may all be in.
  holdClock(copy, copy.head());
  return copy;
}

/// False if the game's database cannot be read as one.
bool tryToBackUp(const GameFolder& folder, const fs::path& file) {
  try {
    const Database database = Database::open(folder.database());
    const Transaction reading(database.connection(), Transaction::Mode::Read);
    database.verify();
    writeCopy(database.connection(), file);
    return true;
  } catch (const UnreadableDatabase&) {
    return false;
  }
}

}  // namespace

int64_t backUp(const GameFolder& folder, const fs::path& file) {
  folder.requireGame();
  refuseSameFile(folder, file);
  std::error_code ignored;
  if (fs::is_regular_file(file, ignored) && !mayBeBackup(file)) {
    throw StorageError(fmt::format("{} exists and is not a backup, so it is not replaced", file.string()));
  }
  const Database database = Database::open(folder.database());
  const Transaction reading(database.connection(), Transaction::Mode::Read);
  database.verify();
  writeCopy(database.connection(), file);
  return database.head().turn;
}

void overwrite(const GameFolder& folder, const Database& other) {
  // Writing through SQLite takes its locks and uses its journal.
  Connection(folder.database(), folder.database(), Connection::Pages::Plain).overwriteWith(other.connection());
}

std::optional<fs::path> restore(const GameFolder& folder, const fs::path& file) {
  std::error_code error;
  if (!fs::is_regular_file(file, error)) {
    throw error ? FileError("read", file, error) : FileError("read", file, "it is not a file");
  }
  refuseSameFile(folder, file);
  const bool holdsGame = folder.holdsGame();
  if (!holdsGame && !fs::exists(folder.reports(), error)) folder.requireRoomForGame();
  const Database backup =
      checkedCopyOf(file, fs::is_directory(folder.root(), error) ? folder.root() : fs::temp_directory_path());
  createFolders(folder.inbox());

  const fs::path replaced = folder.database().string() + ".replaced";
  if (holdsGame && tryToBackUp(folder, replaced)) {
    overwrite(folder, backup);
    return replaced;
  }
  if (holdsGame) {
    fs::rename(folder.database(), replaced, error);
    if (error) throw FileError("move", folder.database(), error);
  }
  writeCopy(backup.connection(), folder.database());
  return holdsGame ? std::optional(replaced) : std::nullopt;
}

}  // namespace pbml::storage
