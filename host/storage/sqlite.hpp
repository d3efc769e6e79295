#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

// SQLite with destructors. Every failure is a `StorageError` that names the file.

namespace pbml::storage {

class Connection;

/// Binds as a blob, where a string binds as text.
struct Blob {
  std::string_view bytes;
};

/// Bound strings and blobs are copied, so temporaries will do.
class Statement {
 public:
  Statement(const Connection& connection, std::string_view sql);

  void bind(int index, int64_t number);
  void bind(int index, std::string_view text);
  void bind(int index, Blob blob);

  /// False once there are no more rows.
  bool next();

  int64_t integer(int column) const;
  bool boolean(int column) const { return integer(column) != 0; }
  /// Of a text or a blob; valid until `next`.
  std::string_view view(int column) const;
  std::string text(int column) const { return std::string(view(column)); }

 private:
  const Connection& connection_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

class Connection {
 public:
  /// Opens a file that exists. `shownPath` is what messages call it.
  Connection(const std::filesystem::path& file, std::filesystem::path shownPath);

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

  [[noreturn]] void throwDamaged(std::string_view cause) const;
  [[noreturn]] void throwNewer(std::string_view cause) const;

 private:
  friend class Statement;
  friend class Transaction;

  void check(int status) const;

  std::filesystem::path path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

/// Rolls back unless it is committed. Writers wait for one another.
class Transaction {
 public:
  enum class Mode : uint8_t { Read, Write };

  Transaction(const Connection& connection, Mode mode);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit() const { connection_.script("COMMIT"); }

 private:
  const Connection& connection_;
};

}  // namespace pbml::storage
