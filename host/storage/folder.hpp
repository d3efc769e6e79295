#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace pbml::storage {

/// Where things are in a game's folder.
class GameFolder {
 public:
  explicit GameFolder(std::filesystem::path root) : root_(std::move(root)) {}

  const std::filesystem::path& root() const { return root_; }
  /// The last part of its path, by which players know the game.
  std::string name() const { return std::filesystem::canonical(root_).filename().string(); }
  std::filesystem::path database() const { return root_ / "game.db"; }
  std::filesystem::path inbox() const { return root_ / "orders"; }
  std::filesystem::path reports() const { return root_ / "reports"; }
  std::filesystem::path reports(int64_t turn) const { return reports() / std::to_string(turn); }
  /// The turns that have a folder of reports, in no order.
  std::vector<int64_t> turnsWithReports() const;
  /// Always directly inside `reports(turn)`, whatever the name holds.
  std::filesystem::path report(int64_t turn, std::string_view player, std::string_view extension) const;

  bool holdsGame() const;
  /// Throws `StorageError`, saying what the folder is instead.
  void requireGame() const;
  /// Throws `StorageError` unless the folder is missing or holds nothing but an inbox and hidden files.
  void requireRoomForGame() const;
  /// Has `fill` write an empty file that only its owner can read, and then makes that the database, unless another
  /// program has been quicker. So there is never half a game.
  void createDatabase(const std::function<void(const std::filesystem::path&)>& fill) const;

 private:
  std::filesystem::path root_;
};

/// Held by a `run`, so that a second one started by mistake stops instead of running the next turn without orders.
/// The database's own lock is what keeps the game whole.
class RunLock {
 public:
  /// Throws `StorageError` if another holds it.
  explicit RunLock(const GameFolder& folder);
  RunLock(const RunLock&) = delete;
  RunLock& operator=(const RunLock&) = delete;
  ~RunLock();

 private:
  int descriptor_;
};

/// Changes whenever a file is written or replaced: it holds the inode, the size and the time of the last change.
using FileStamp = std::array<int64_t, 4>;
/// All zeros if there is no such file.
FileStamp stampOf(const std::filesystem::path& file);

/// Waits until the folder's list of names is on the disk, where the file system can do that.
void syncFolderEntries(const std::filesystem::path& folder);

/// Renames a file unless `to` exists.
std::error_code renameWithoutReplacing(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace pbml::storage
