#pragma once

#include <filesystem>
#include <string_view>

#include "core/io/descriptor.hpp"
#include "core/io/file.hpp"

namespace pbml {

/// A regular file that is written piece by piece, and then takes its place whole. Where the file system allows, it has
/// no name until then, so a program that is killed leaves nothing behind. Methods throw `FileError`.
class NewFile {
 public:
  /// A symbolic link is written through.
  NewFile(const std::filesystem::path& path, WriteOptions options);
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;
  ~NewFile();

  void append(std::string_view bytes) const { file_.write(bytes, path_); }
  /// Replaces whatever has the file's name. Unless the file is durable, the name is missing for an instant.
  void commit();

 private:
  int create();
  bool linkAs(const std::filesystem::path& name) const;
  /// Gives a name to a file that has none: its own if it can, and otherwise a temporary one.
  void link();

  std::filesystem::path path_;
  WriteOptions options_;
  /// The path with its symbolic links followed.
  std::filesystem::path target_;
  std::filesystem::path folder_;
  /// Empty while the file has no temporary name.
  std::filesystem::path temporary_;
  Descriptor file_;
};

/// Removes the temporary files that killed programs have left in a folder, in which nobody else may be writing.
void removeTemporaryFiles(const std::filesystem::path& folder);

}  // namespace pbml
