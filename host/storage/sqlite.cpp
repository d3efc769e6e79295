#include "host/storage/sqlite.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <chrono>
#include <system_error>
#include <thread>

#include <fmt/format.h>
#include "core/debug/assert.hpp"
#include "host/storage/errors.hpp"
#include "host/storage/page_checksums.hpp"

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
  connection.refuseIfTransactionIsLost();
  auto idle = connection.idleStatements_.find(sql);
  if (idle == connection.idleStatements_.end())
    idle = connection.idleStatements_.try_emplace(std::string(sql), nullptr, sqlite3_finalize).first;
  idlePlace_ = &idle->second;
  statement_ = std::move(*idlePlace_);
  if (statement_) return;
  sqlite3_stmt* prepared = nullptr;
  connection.check(
      sqlite3_prepare_v2(connection.handle_.get(), sql.data(), static_cast<int>(sql.size()), &prepared, nullptr));
  statement_.reset(prepared);
}

Statement::~Statement() {
  if (!statement_) return;
  sqlite3_reset(statement_.get());
  sqlite3_clear_bindings(statement_.get());
  *idlePlace_ = std::move(statement_);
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

void Statement::runWith(const Statement& row) {
  for (int column = 0; column < sqlite3_column_count(row.statement_.get()); ++column) {
    connection_.check(
        sqlite3_bind_value(statement_.get(), column + 1, sqlite3_column_value(row.statement_.get(), column)));
  }
  next();
  connection_.check(sqlite3_reset(statement_.get()));
}

int64_t Statement::integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }

std::string_view Statement::view(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  if (bytes == nullptr) return {};
  return {bytes, static_cast<size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

std::vector<std::string> Statement::allTexts() {
  std::vector<std::string> texts;
  while (next()) texts.push_back(text(0));
  return texts;
}

Connection::Connection(const std::filesystem::path& file, std::filesystem::path shownPath, Pages pages)
    : path_(std::move(shownPath)), handle_(nullptr, sqlite3_close_v2) {
  sqlite3* opened = nullptr;
  // An absolute path cannot be mistaken for a `file:` URI.
  const int status = sqlite3_open_v2(std::filesystem::absolute(file).c_str(), &opened, SQLITE_OPEN_READWRITE,
                                     pages == Pages::Checked ? checksummingFileSystem() : nullptr);
  handle_.reset(opened);
  check(status);
  sqlite3_busy_handler(opened, waitForLock, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  // EXTRA also syncs the removal of the journal. Without that, a power cut could undo a turn whose inbox is cleared.
  // Spilling changed pages to the file before the commit would lock readers out for the rest of a long turn.
  script("PRAGMA synchronous = EXTRA; PRAGMA cell_size_check = ON; PRAGMA cache_spill = OFF");
}

void Connection::script(const std::string& sql) const {
  refuseIfTransactionIsLost();
  check(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

int64_t Connection::lastRowId() const { return sqlite3_last_insert_rowid(handle_.get()); }

bool Connection::isInTransaction() const { return isHeld_; }

int Connection::reserveInEachPage(int bytes) const {
  check(sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_RESERVE_BYTES, &bytes));
  return bytes;
}

void Connection::checkStructure() const {
  Statement verdict = query("PRAGMA integrity_check(1)");
  if (!verdict.next() || verdict.view(0) == "ok") return;
  if (takeNewsOfDamagedPage()) throwDamaged("the checksum of a page is wrong");
  throwDamaged(verdict.view(0).substr(verdict.view(0).rfind('\n') + 1));
}

void Connection::readBytes(const std::function<void(std::string_view piece)>& take) const {
  const Transaction reading(*this, Transaction::Mode::Read);
  const int64_t size = integer("PRAGMA page_count") * integer("PRAGMA page_size");
  // Closing a descriptor of our own would release SQLite's locks on the file, so SQLite's descriptor is used.
  sqlite3_file* file = nullptr;
  check(sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file)));
  constexpr int64_t kPieceBytes = 64 << 10;
  std::string piece;
  for (int64_t offset = 0; offset < size; offset += kPieceBytes) {
    piece.resize(static_cast<size_t>(std::min(kPieceBytes, size - offset)));
    if (readUnchecked(file, piece, offset) != SQLITE_OK)
      throw StorageError(fmt::format("cannot read {}", path_.string()));
    take(piece);
  }
}

void Connection::overwriteWith(const Connection& source) const {
  PBML_ASSERT(!isInTransaction(), "The copying makes its own transaction.");
  script("PRAGMA cache_spill = ON");
  sqlite3_backup* const copying = sqlite3_backup_init(handle_.get(), "main", source.handle_.get(), "main");
  if (copying == nullptr) check(sqlite3_errcode(handle_.get()));
  const int status = sqlite3_backup_step(copying, -1);
  check(sqlite3_backup_finish(copying));
  if (status != SQLITE_DONE) check(status);
}

void Connection::throwDamaged(std::string_view cause) const {
  throw UnreadableDatabase(fmt::format(
      "{} is damaged: {}. It was left as it is; `pbml restore` puts a backup in its place", path_.string(), cause));
}

void Connection::throwNewer(std::string_view cause) const {
  throw UnreadableDatabase(
      fmt::format("{} is from a newer release of PbML: {}. It was left as it is", path_.string(), cause));
}

void Connection::check(int status) const {
  if (status == SQLITE_OK) return;
  try {
    throwFor(status);
  } catch (...) {
    if (isHeld_ && sqlite3_get_autocommit(handle_.get()) != 0) lostTransaction_ = std::current_exception();
    throw;
  }
}

void Connection::refuseIfTransactionIsLost() const {
  if (lostTransaction_) std::rethrow_exception(lostTransaction_);
}

void Connection::throwFor(int status) const {
  if (takeNewsOfDamagedPage() || sqlite3_extended_errcode(handle_.get()) == SQLITE_IOERR_DATA)
    throwDamaged("the checksum of a page is wrong");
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

Transaction::Transaction(const Connection& connection, Mode mode)
    : connection_(connection), mode_(mode), isInner_(connection.isInTransaction()) {
  if (!isInner_) {
    connection.script(mode == Mode::Write ? "BEGIN IMMEDIATE" : "BEGIN");
    connection.isHeld_ = true;
  } else if (mode == Mode::Write) {
    connection.refuseIfTransactionIsLost();
    PBML_ASSERT(sqlite3_txn_state(connection.handle_.get(), "main") == SQLITE_TXN_WRITE,
                "A reader never becomes a writer, since two that tried would wait for each other.");
    connection.script("SAVEPOINT part");
  }
}

Transaction::~Transaction() {
  if (committed_ || (isInner_ && mode_ == Mode::Read)) return;
  // If this fails too, the journal stays, and whoever next opens the file rolls back.
  sqlite3_exec(connection_.handle_.get(), isInner_ ? "ROLLBACK TO part; RELEASE part" : "ROLLBACK", nullptr, nullptr,
               nullptr);
  if (isInner_) return;
  connection_.isHeld_ = false;
  connection_.lostTransaction_ = nullptr;
}

void Transaction::commit() const {
  PBML_ASSERT(mode_ == Mode::Write && !committed_, "Only a change is committed, and only once.");
  connection_.script(isInner_ ? "RELEASE part" : "COMMIT");
  committed_ = true;
  connection_.isHeld_ = isInner_;
}

}  // namespace pbml::storage
