#include "host/storage/sqlite.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <chrono>
#include <system_error>
#include <thread>

#include "host/storage/errors.hpp"

namespace pbml::storage {
namespace {

constexpr std::chrono::milliseconds kLockPollInterval{2};
constexpr std::chrono::minutes kLockPatience{10};

/// SQLite's own handler backs off to a tenth of a second, and so lets newcomers overtake those who have waited.
int waitForLock(void* /*context*/, int attempts) {
  if (attempts >= kLockPatience / kLockPollInterval) return 0;
  std::this_thread::sleep_for(kLockPollInterval);
  return 1;
}

/// SQLite takes a null pointer for NULL rather than for nothing.
const char* neverNull(std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); }

}  // namespace

Statement::Statement(const Connection& connection, std::string_view sql)
    : connection_(connection), statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  connection.check(
      sqlite3_prepare_v2(connection.handle_.get(), sql.data(), static_cast<int>(sql.size()), &prepared, nullptr));
  statement_.reset(prepared);
}

void Statement::bind(int index, int64_t number) {
  connection_.check(sqlite3_bind_int64(statement_.get(), index, number));
}

void Statement::bind(int index, std::string_view text) {
  connection_.check(
      sqlite3_bind_text64(statement_.get(), index, neverNull(text), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind(int index, Blob blob) {
  connection_.check(
      sqlite3_bind_blob64(statement_.get(), index, neverNull(blob.bytes), blob.bytes.size(), SQLITE_TRANSIENT));
}

bool Statement::next() {
  const int status = sqlite3_step(statement_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) connection_.check(status);
  return status == SQLITE_ROW;
}

int64_t Statement::integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }

std::string_view Statement::view(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  if (bytes == nullptr) return {};
  return {bytes, static_cast<size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

Connection::Connection(const std::filesystem::path& file, std::filesystem::path shownPath)
    : path_(std::move(shownPath)), handle_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  // An absolute path cannot be mistaken for a `file:` URI.
  const int status = sqlite3_open_v2(std::filesystem::absolute(file).c_str(), &opened, SQLITE_OPEN_READWRITE, nullptr);
  handle_.reset(opened);
  check(status);
  sqlite3_busy_handler(opened, waitForLock, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  // EXTRA also syncs the removal of the journal. Without that, a power cut could undo a turn whose inbox is cleared.
  script("PRAGMA synchronous = EXTRA; PRAGMA cell_size_check = ON");
}

void Connection::script(const std::string& sql) const {
  check(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

int64_t Connection::lastRowId() const { return sqlite3_last_insert_rowid(handle_.get()); }

void Connection::throwDamaged(std::string_view cause) const {
  throw StorageError(
      fmt::format("{} is damaged: {}. It was left as it is; put a backup in its place", path_.string(), cause));
}

void Connection::throwNewer(std::string_view cause) const {
  throw StorageError(
      fmt::format("{} is from a newer release of PbML: {}. It was left as it is", path_.string(), cause));
}

void Connection::check(int status) const {
  if (status == SQLITE_OK) return;
  std::string cause = sqlite3_errmsg(handle_.get());
  switch (status) {
    case SQLITE_ERROR:
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_CONSTRAINT: throwDamaged(cause);
    case SQLITE_BUSY:
      cause = fmt::format("another program has kept it locked for {} minutes", kLockPatience.count());
      break;
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      if (const int code = sqlite3_system_errno(handle_.get()); code != 0) {
        cause += fmt::format(" ({})", std::generic_category().message(code));
      }
      break;
    default: break;
  }
  throw StorageError(fmt::format("cannot use {}: {}", path_.string(), cause));
}

Transaction::Transaction(const Connection& connection, Mode mode) : connection_(connection) {
  connection.script(mode == Mode::Write ? "BEGIN IMMEDIATE" : "BEGIN");
}

Transaction::~Transaction() {
  sqlite3* const handle = connection_.handle_.get();
  // If this fails too, the journal stays, and whoever next opens the file rolls back.
  if (sqlite3_get_autocommit(handle) == 0) sqlite3_exec(handle, "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace pbml::storage
