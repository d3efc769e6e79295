#pragma once

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <string_view>
#include <utility>

#include "core/io/file.hpp"

namespace pbml {

/// Throws the `FileError` that `errno` describes.
[[noreturn]] inline void throwErrno(std::string_view action, const std::filesystem::path& path) {
  const std::error_code cause(errno, std::generic_category());
  throw FileError(action, path, cause);
}

/// Owns the result of `open`, which is negative if that failed.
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

  /// Writes all the bytes, or throws a `FileError` that names `path`.
  void write(std::string_view bytes, const std::filesystem::path& path) const {
    while (!bytes.empty()) {
      const ssize_t count = ::write(number_, bytes.data(), bytes.size());
      if (count < 0 && errno == EINTR) continue;
      if (count < 0) throwErrno("write", path);
      bytes.remove_prefix(static_cast<size_t>(count));
    }
  }

 private:
  int number_;
};

}  // namespace pbml
