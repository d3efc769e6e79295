#include "host/storage/folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include <fmt/format.h>
#include "compiler/input/world_files.hpp"
#include "core/io/file.hpp"
#include "host/engine/rules/words.hpp"
#include "host/storage/errors.hpp"

namespace pbml::storage {
namespace {

namespace fs = std::filesystem;

std::error_code lastSystemError() { return {errno, std::generic_category()}; }

int openFolder(const fs::path& folder) { return ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC); }

}  // namespace

fs::path GameFolder::report(int64_t turn, std::string_view player, std::string_view extension) const {
  // Players' names have none of these, unless someone has edited the database.
  std::string name;
  for (const char byte : player) name += byte == '/' || byte == '\0' ? '_' : byte;
  return reports(turn) / fmt::format("{}.{}", name, extension);
}

std::vector<int64_t> GameFolder::turnsWithReports() const {
  std::vector<int64_t> turns;
  std::error_code error;
  for (fs::directory_iterator entry(reports(), error), end; entry != end; entry.increment(error)) {
    if (const std::optional<int64_t> turn = host::parseCount(entry->path().filename().string())) turns.push_back(*turn);
  }
  return turns;
}

bool GameFolder::holdsGame() const {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(database(), ignored));
}

void GameFolder::requireGame() const {
  std::error_code error;
  if (fs::is_regular_file(database(), error)) return;
  if (error == std::errc::permission_denied) throw StorageError(FileError("read", database(), error).what());
  std::string cause = "it has no game.db; `pbml new` creates a game";
  if (!fs::exists(root_, error)) cause = "there is no such folder";
  if (fs::is_regular_file(root_, error)) cause = "name the folder that holds game.db, not a file";
  if (fs::exists(root_ / kPhasesFileName, error)) cause = "it is a world; `pbml new` creates a game from it";
  throw StorageError(fmt::format("{} is not a game: {}", root_.string(), cause));
}

void GameFolder::requireRoomForGame() const {
  if (holdsGame())
    throw StorageError(fmt::format("{} already exists; a game is never overwritten", database().string()));
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(root_, error)) {
    if (entry.path() == inbox() || entry.path().filename().string().starts_with('.')) continue;
    throw StorageError(fmt::format("{} is not empty; a game needs a folder of its own", root_.string()));
  }
}

void GameFolder::createDatabase(const std::function<void(const fs::path&)>& fill) const {
  createFolders(inbox());
  std::string draft = (root_ / ".game-XXXXXX").string();
  const int descriptor = ::mkstemp(draft.data());
  if (descriptor < 0) throw FileError("create", database(), lastSystemError());
  ::close(descriptor);
  try {
    fill(draft);
    if (const std::error_code error = renameWithoutReplacing(draft, database())) {
      throw FileError("create", database(), error);
    }
  } catch (...) {
    ::unlink(draft.c_str());
    ::unlink((draft + "-journal").c_str());
    throw;
  }
  syncFolderEntries(root_);
  syncFolderEntries(root_ / "..");
}

RunLock::RunLock(const GameFolder& folder) : descriptor_(openFolder(folder.root())) {
  if (::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  ::close(descriptor_);
  throw StorageError(
      fmt::format("another `pbml run` is under way in {}, so this one ran no turn", folder.root().string()));
}

RunLock::~RunLock() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

FileStamp stampOf(const fs::path& file) {
  struct stat status {};
  if (::stat(file.c_str(), &status) != 0) return {};
  return {static_cast<int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

void syncFolderEntries(const fs::path& folder) {
  const int descriptor = openFolder(folder);
  if (descriptor < 0) return;
  const std::error_code error = ::fsync(descriptor) == 0 ? std::error_code() : lastSystemError();
  ::close(descriptor);
  if (error && error != std::errc::invalid_argument) throw FileError("write", folder, error);
}

std::error_code renameWithoutReplacing(const fs::path& from, const fs::path& to) {
  if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return {};
  // Network file systems lack the flag, but have links.
  if (errno != EINVAL || ::link(from.c_str(), to.c_str()) != 0) return lastSystemError();
  ::unlink(from.c_str());
  return {};
}

}  // namespace pbml::storage
