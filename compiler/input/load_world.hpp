#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compiler/input/world_files.hpp"

namespace pbml {

/// Whether a file's name is that of PbML source: `.pbml` in any case, and not hidden or an editor's lock or backup.
bool isSourceFileName(const std::filesystem::path& path);

/// The nearest folder that holds `0.phases`, from the folder of `file` upward. The file need not exist.
std::optional<std::filesystem::path> findWorldFolder(const std::filesystem::path& file);

/// The bytes of a file, or for one that is too large, just enough blanks for the compiler to say so.
/// Throws `FileError`.
std::string readSourceBytes(const std::filesystem::path& file);

/// The relative path of every source file below a folder, in bytewise order. Hidden folders are passed over, and a file
/// is listed once however many links lead to it. Throws `FileError`.
std::vector<std::string> listSources(const std::filesystem::path& folder);

/// Reads tables from a folder, and never from outside it: the `readTable` of the world there.
std::function<std::string(const std::string&)> tableReader(std::filesystem::path folder);

struct LoadOptions {
  /// `--phases-file`.
  std::optional<std::filesystem::path> phasesFile = {};
  /// Stands in for the bytes of the file that the path names, which then need not exist: `--stdin`.
  std::optional<std::string> unsavedText = {};
};

/// Reads the world in a folder, or the one that a file belongs to.
/// Throws `FileError` if the path cannot be read, or the world lacks a phases file or any source.
WorldFiles loadWorld(const std::filesystem::path& path, const LoadOptions& options = {});

}  // namespace pbml
