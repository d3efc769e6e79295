#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "compiler/input/world_files.hpp"

namespace pbml {

/// Whether a file's name is that of PbML source: `.pbml` in any case, and not hidden or an editor's lock or backup.
bool isSourceFileName(const std::filesystem::path& path);

/// The nearest folder that holds `0.phases`, from the folder of `file` upward. The file need not exist.
std::optional<std::filesystem::path> findWorldFolder(const std::filesystem::path& file);

/// Reads a file, but only one byte more than `kMaxSourceBytes`: enough to tell that it is too large.
/// Throws `InputError`.
std::string readSourceBytes(const std::filesystem::path& file);

/// Every source file below a folder, each once however many links lead to it. Throws `InputError`.
FileBytes readSources(const std::filesystem::path& folder);

struct LoadOptions {
  /// `--phases-file`.
  std::optional<std::filesystem::path> phasesFile = {};
  /// Stands in for the bytes of the file that the path names, which then need not exist: `--stdin`.
  std::optional<std::string> unsavedText = {};
};

/// Reads the world in a folder, or the one that a file belongs to.
/// Throws `InputError` if the path cannot be read, or the world lacks a phases file or any source.
WorldFiles loadWorld(const std::filesystem::path& path, const LoadOptions& options = {});

}  // namespace pbml
