#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/input/world_files.hpp"
#include "compiler/syntax/ast.hpp"
#include "compiler/syntax/phases_file.hpp"
#include "core/diagnostics/diagnostic.hpp"
#include "core/source/source_file.hpp"

namespace pbml {

inline constexpr FileId kPhasesFileId = 0;

/// A world as the checker takes it. Copies are cheap and share their trees.
struct ParsedWorld {
  /// The phases file, then the sources in path order. The checker appends libraries and tables.
  SourceSet sources;
  PhasesFile phases;
  /// `files[i]->id` is `i + 1`.
  std::vector<std::shared_ptr<const ast::File>> files;

  /// The errors of the phases file and of every tree.
  std::vector<Diagnostic> diagnostics() const;
};

/// Decodes and parses one file. One that is too large or not text gives an `incomplete` tree with that error.
std::shared_ptr<const ast::File> parseBytes(FileId id, std::string path, std::string_view bytes);

/// Decodes and parses every file. What is unchanged since `previous` is not parsed again.
ParsedWorld parseWorld(const WorldFiles& world, const ParsedWorld* previous = nullptr);

}  // namespace pbml
