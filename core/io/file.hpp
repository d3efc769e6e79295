#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace pbml {

/// A file that cannot be read or written. `what()` is like "cannot read a.pbml: No such file or directory".
class FileError : public std::runtime_error {
 public:
  enum class Kind : uint8_t { Missing, TooLarge, Other };

  /// `action` is a verb such as "read".
  FileError(std::string_view action, const std::filesystem::path& path, std::string_view cause,
            Kind kind = Kind::Other);
  FileError(std::string_view action, const std::filesystem::path& path, std::error_code cause);

  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

/// The bytes of a regular file of at most `limit` bytes. Folders, pipes and devices are refused without waiting.
std::string readFile(const std::filesystem::path& path, size_t limit);
std::string readStandardInput(size_t limit);

struct WriteOptions {
  /// Wait until the bytes are on the disk. Not needed for a copy that can be written again.
  bool durable = true;
  /// Keep other users from reading the file.
  bool secret = false;
};

/// Replaces the file whole or not at all. A symbolic link is written through, and a device is written to directly.
void writeFile(const std::filesystem::path& path, std::string_view bytes, WriteOptions options = {});

/// Creates a folder and those above it, where they are missing.
void createFolders(const std::filesystem::path& path);

}  // namespace pbml
