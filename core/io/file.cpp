#include "core/io/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include <fmt/format.h>
#include "core/io/descriptor.hpp"
#include "core/io/new_file.hpp"

namespace pbml {
namespace {

namespace fs = std::filesystem;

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

void writeDirectly(const fs::path& path, std::string_view bytes) {
  // Without O_NONBLOCK, opening a pipe that nobody reads would wait for ever.
  Descriptor file(::open(path.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file.isOpen() || ::fcntl(file.number(), F_SETFL, 0) != 0) throwErrno("write", path);
  file.write(bytes, path);
  if (!file.close()) throwErrno("write", path);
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
  if (::stat(path.c_str(), &old) == 0 && !S_ISREG(old.st_mode)) return writeDirectly(path, bytes);
  NewFile file(path, options);
  file.append(bytes);
  file.commit();
}

void createFolders(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw FileError("create", path, error);
}

}  // namespace pbml
