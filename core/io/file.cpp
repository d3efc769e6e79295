#include "core/io/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <utility>

namespace pbml {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throwErrno(std::string_view action, const fs::path& path) {
  const std::error_code cause(errno, std::generic_category());
  throw FileError(action, path, cause);
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (isOpen()) ::close(number_);
  }

  bool isOpen() const { return number_ >= 0; }
  int number() const { return number_; }
  /// Some file systems report a failed write only here.
  bool close() { return ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

[[noreturn]] void throwTooLarge(const fs::path& path, size_t limit) {
  constexpr size_t kMebibyte = size_t{1} << 20U;
  const std::string size =
      limit % kMebibyte == 0 ? fmt::format("{} MiB", limit / kMebibyte) : fmt::format("{} bytes", limit);
  throw FileError("read", path, "it is larger than the limit of " + size, FileError::Kind::TooLarge);
}

std::string readToEnd(int descriptor, const fs::path& path, size_t expected, size_t limit) {
  std::string bytes(expected + 1, '\0');
  size_t filled = 0;
  while (true) {
    if (filled == bytes.size()) bytes.resize(std::min(2 * filled, limit) + 1);
    const ssize_t count = ::read(descriptor, bytes.data() + filled, bytes.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throwErrno("read", path);
    filled += static_cast<size_t>(count);
    if (filled > limit) throwTooLarge(path, limit);
  }
  bytes.resize(filled);
  return bytes;
}

void writeToEnd(const Descriptor& file, const fs::path& path, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file.number(), bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throwErrno("write", path);
    bytes.remove_prefix(static_cast<size_t>(count));
  }
}

void writeDirectly(const fs::path& path, std::string_view bytes) {
  // Without O_NONBLOCK, opening a pipe that nobody reads would wait for ever.
  Descriptor file(::open(path.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file.isOpen() || ::fcntl(file.number(), F_SETFL, 0) != 0) throwErrno("write", path);
  writeToEnd(file, path, bytes);
  if (!file.close()) throwErrno("write", path);
}

/// Creates a hidden file in `folder` under a name that nobody else has, and leaves that name in `temporary`.
int createTemporary(const fs::path& folder, mode_t mode, fs::path& temporary) {
  static std::atomic<uint64_t> serial = 0;
  while (true) {
    temporary = folder / fmt::format(".pbml-{}-{}.tmp", ::getpid(), serial++);
    const int number = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (number >= 0 || errno != EEXIST) return number;
  }
}

void syncFolder(const fs::path& folder, const fs::path& path) {
  const Descriptor handle(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // A drop folder cannot be opened, and some file systems cannot sync one; neither undoes the write.
  if (handle.isOpen() && ::fsync(handle.number()) != 0 && errno != EINVAL) throwErrno("write", path);
}

}  // namespace

FileError::FileError(std::string_view action, const fs::path& path, std::string_view cause, Kind kind)
    : std::runtime_error(fmt::format("cannot {} {}: {}", action, path.string(), cause)), kind_(kind) {}

FileError::FileError(std::string_view action, const fs::path& path, std::error_code cause)
    : FileError(action, path, cause.message(),
                cause == std::errc::no_such_file_or_directory ? Kind::Missing : Kind::Other) {}

std::string readFile(const fs::path& path, size_t limit) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct stat status {};
  if (!file.isOpen() || ::fstat(file.number(), &status) != 0) throwErrno("read", path);
  if (S_ISDIR(status.st_mode)) throw FileError("read", path, "it is a folder");
  if (!S_ISREG(status.st_mode)) throw FileError("read", path, "it is a pipe or a device, not a file");
  const auto size = static_cast<size_t>(status.st_size);
  if (size > limit) throwTooLarge(path, limit);
  return readToEnd(file.number(), path, size, limit);
}

std::string readStandardInput(size_t limit) {
  constexpr size_t kFirstGuess = 4096;
  return readToEnd(STDIN_FILENO, "standard input", kFirstGuess, limit);
}

void writeFile(const fs::path& path, std::string_view bytes, WriteOptions options) {
  struct stat old {};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) return writeDirectly(path, bytes);
  if (exists && ::access(path.c_str(), W_OK) != 0) throwErrno("write", path);

  std::error_code error;
  const fs::path target = exists ? fs::canonical(path, error) : path;
  if (error) throw FileError("write", path, error);
  const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";

  fs::path temporary;
  Descriptor file(createTemporary(folder, options.secret ? 0600 : 0666, temporary));
  if (!file.isOpen()) throwErrno("write", path);
  try {
    if (exists && !options.secret && ::fchmod(file.number(), old.st_mode & 0777U) != 0) throwErrno("write", path);
    writeToEnd(file, path, bytes);
    if (options.durable && ::fsync(file.number()) != 0) throwErrno("write", path);
    if (!file.close() || ::rename(temporary.c_str(), target.c_str()) != 0) throwErrno("write", path);
  } catch (...) {
    ::unlink(temporary.c_str());
    throw;
  }
  if (options.durable) syncFolder(folder, path);
}

void createFolders(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw FileError("create", path, error);
}

}  // namespace pbml
