#pragma once

#include <cstdint>
#include <exception>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

// SQLite with destructors. Every failure is a `StorageError` that names the file.

namespace pbml::storage {

class Connection;
using CompiledStatement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

/// Binds as a blob, where a string binds as text.
struct Blob {
  std::string_view bytes;
};

/// Bound strings and blobs are copied, so temporaries will do.
class Statement {
 public:
  Statement(const Connection& connection, std::string_view sql);
  Statement(Statement&&) = default;
  /// Gives the compiled statement back to the connection.
  ~Statement();

  void bind(int index, int64_t number);
  void bind(int index, std::string_view text);
  void bind(int index, Blob blob);

  /// False once there are no more rows.
  bool next();
  /// Runs a statement that gives no rows, with the columns of another's current row as its parameters.
  void runWith(const Statement& row);

  int64_t integer(int column) const;
  bool boolean(int column) const { return integer(column) != 0; }
  /// The bytes of a text or a blob. They are valid until `next`.
  std::string_view view(int column) const;
  std::string text(int column) const { return std::string(view(column)); }
  /// The first column of each row that is still to come.
  std::vector<std::string> allTexts();

 private:
  const Connection& connection_;
  CompiledStatement statement_;
  CompiledStatement* idlePlace_ = nullptr;
};

class Connection {
 public:
  /// Whether pages carry checksums that are written and verified, or are passed through as they are.
  enum class Pages : uint8_t { Checked, Plain };

  /// Opens a file that exists. `shownPath` is what messages call it.
  Connection(const std::filesystem::path& file, std::filesystem::path shownPath, Pages pages);

  const std::filesystem::path& path() const { return path_; }

  /// Runs statements that have no parameters.
  void script(const std::string& sql) const;

  Statement query(std::string_view sql, const auto&... parameters) const {
    Statement statement(*this, sql);
    [[maybe_unused]] int index = 0;
    (statement.bind(++index, parameters), ...);
    return statement;
  }
  void execute(std::string_view sql, const auto&... parameters) const { query(sql, parameters...).next(); }
  /// The first column of the first row, or 0 if there is none.
  int64_t integer(std::string_view sql, const auto&... parameters) const {
    Statement statement = query(sql, parameters...);
    return statement.next() ? statement.integer(0) : 0;
  }
  int64_t lastRowId() const;
  bool isInTransaction() const;

  /// Has SQLite leave that many bytes unused in each page of a new file, or -1 for no change. Returns the number
  /// before.
  int reserveInEachPage(int bytes) const;
  /// Reads every page that is in use, and checks that tables and indexes agree.
  void checkStructure() const;
  /// Gives the bytes of the whole file, as of one moment.
  void readBytes(const std::function<void(std::string_view piece)>& take) const;
  /// Replaces every page with the source's, in one transaction.
  void overwriteWith(const Connection& source) const;

  [[noreturn]] void throwDamaged(std::string_view cause) const;
  [[noreturn]] void throwNewer(std::string_view cause) const;

 private:
  friend class Statement;
  friend class Transaction;

  void check(int status) const;
  [[noreturn]] void throwFor(int status) const;
  void refuseIfTransactionIsLost() const;

  std::filesystem::path path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  /// By their text, which has no values in it. Compiling a statement takes longer than running most.
  mutable std::map<std::string, CompiledStatement, std::less<>> idleStatements_;
  /// Whether a `Transaction` is open.
  mutable bool isHeld_ = false;
  /// The failure at which SQLite rolled that back by itself. Any later statement would take effect at once, so each
  /// fails likewise until the `Transaction` ends.
  mutable std::exception_ptr lostTransaction_;
};

/// Rolls back unless it is committed. Writers wait for one another.
///
/// Transactions nest. An inner one that writes must be within one that writes, which has the last word on its changes.
class Transaction {
 public:
  enum class Mode : uint8_t { Read, Write };

  Transaction(const Connection& connection, Mode mode);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit() const;

 private:
  const Connection& connection_;
  Mode mode_;
  bool isInner_;
  mutable bool committed_ = false;
};

}  // namespace pbml::storage
