#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/driver/compile.hpp"
#include "compiler/input/parsed_world.hpp"
#include "compiler/input/world_files.hpp"

namespace pbml::ide {

/// One state of a world, checked. It never changes: an edit makes a new one, which shares the unchanged trees.
struct Analysis {
  /// What makes a file's path within the world into its document's name.
  std::string root;
  /// A file outside any world is checked alone, as far as that goes.
  bool hasPhases = true;
  WorldFiles files;
  ParsedWorld parsed;
  Compilation compilation;

  const sema::Model& model() const { return *compilation.model; }
  const SourceFile& source(FileId file) const { return compilation.sources[file]; }
  /// Null unless it is one of the world's sources.
  const ast::File* tree(FileId file) const;

  /// Nothing for the libraries that are built in.
  std::optional<std::string> documentOf(FileId file) const;
  std::optional<FileId> fileOf(std::string_view document) const;
};

std::shared_ptr<const Analysis> analyse(std::string root, bool hasPhases, WorldFiles files, const Analysis* previous);

/// The world as it would be with other texts in some files, by their paths within it.
std::shared_ptr<const Analysis> analyseWith(const Analysis& base, const FileBytes& changed);

/// A place in a document.
struct Cursor {
  std::shared_ptr<const Analysis> analysis;
  FileId file = kNoFile;
  uint32_t offset = 0;

  /// A cursor just behind a span still counts as on it.
  bool touches(Span span) const { return span.file == file && span.begin <= offset && offset <= span.end; }
};

}  // namespace pbml::ide
