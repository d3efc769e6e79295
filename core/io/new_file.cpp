#include "core/io/new_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <fmt/format.h>
#include <atomic>
#include <cstdio>
#include <string>

namespace pbml {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTemporaryPrefix = ".pbml-";
constexpr std::string_view kTemporarySuffix = ".tmp";
/// An open file can be given a name only by way of its entry here.
constexpr const char* kOpenFiles = "/proc/self/fd";

/// Calls `claim` with hidden names in the folder until one is free. Returns that name, or nothing if `claim` fails.
fs::path claimTemporaryName(const fs::path& folder, const auto& claim) {
  static std::atomic<uint64_t> serial = 0;
  while (true) {
    fs::path name = folder / fmt::format("{}{}-{}{}", kTemporaryPrefix, ::getpid(), serial++, kTemporarySuffix);
    if (claim(name)) return name;
    if (errno != EEXIST) return {};
  }
}

fs::path followLinks(const fs::path& path) {
  std::error_code error;
  if (!fs::exists(path, error)) return path;
  if (!fs::is_regular_file(path, error)) throw FileError("write", path, "it is not a regular file");
  if (::access(path.c_str(), W_OK) != 0) throwErrno("write", path);
  fs::path target = fs::canonical(path, error);
  if (error) throw FileError("write", path, error);
  return target;
}

void syncFolder(const fs::path& folder, const fs::path& path) {
  const Descriptor handle(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // A drop folder cannot be opened, and some file systems cannot sync one; neither undoes the write.
  if (handle.isOpen() && ::fsync(handle.number()) != 0 && errno != EINVAL) throwErrno("write", path);
}

}  // namespace

NewFile::NewFile(const fs::path& path, WriteOptions options)
    : path_(path),
      options_(options),
      target_(followLinks(path)),
      folder_(target_.has_parent_path() ? target_.parent_path() : "."),
      file_(create()) {
  if (!file_.isOpen()) throwErrno("write", path_);
}

NewFile::~NewFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

int NewFile::create() {
  const mode_t mode = options_.secret ? 0600 : 0666;
  int number = ::access(kOpenFiles, X_OK) == 0 ? ::open(folder_.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode) : -1;
  if (number >= 0) return number;
  temporary_ = claimTemporaryName(folder_, [&](const fs::path& name) {
    number = ::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    return number >= 0;
  });
  return number;
}

bool NewFile::linkAs(const fs::path& name) const {
  const std::string entry = fmt::format("{}/{}", kOpenFiles, file_.number());
  return ::linkat(AT_FDCWD, entry.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void NewFile::link() {
  // A link cannot replace a file. One that can be written again is simply removed first, which needs no other name.
  if (!options_.durable) ::unlink(target_.c_str());
  if (linkAs(target_)) return;
  if (errno == EEXIST) temporary_ = claimTemporaryName(folder_, [&](const fs::path& name) { return linkAs(name); });
  if (temporary_.empty()) throwErrno("write", path_);
}

void NewFile::commit() {
  struct stat old {};
  const bool keepsMode = !options_.secret && ::stat(target_.c_str(), &old) == 0;
  if (keepsMode && ::fchmod(file_.number(), old.st_mode & 0777U) != 0) throwErrno("write", path_);
  if (options_.durable && ::fsync(file_.number()) != 0) throwErrno("write", path_);
  if (temporary_.empty()) link();
  if (!file_.close()) throwErrno("write", path_);
  if (!temporary_.empty() && ::rename(temporary_.c_str(), target_.c_str()) != 0) throwErrno("write", path_);
  temporary_.clear();
  if (options_.durable) syncFolder(folder_, path_);
}

void removeTemporaryFiles(const fs::path& folder) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (name.starts_with(kTemporaryPrefix) && name.ends_with(kTemporarySuffix)) ::unlink(entry->path().c_str());
  }
}

}  // namespace pbml
