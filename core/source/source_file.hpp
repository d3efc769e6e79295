#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/source/span.hpp"

namespace pbml {

/// Both count from 1, columns in code points.
struct LineColumn {
  uint32_t line = 1;
  uint32_t column = 1;
};

/// The valid UTF-8 text of one file of a world, with an index of its lines.
class SourceFile {
 public:
  SourceFile(std::string path, std::string text);

  /// Relative to the world's folder, with `/` separators.
  const std::string& path() const { return path_; }
  const std::string& text() const { return text_; }

  LineColumn position(uint32_t offset) const;
  uint32_t lineCount() const { return static_cast<uint32_t>(lineStarts_.size()); }
  uint32_t lineStart(uint32_t line) const { return lineStarts_[line - 1]; }
  /// Without its line ending.
  std::string_view line(uint32_t line) const;

 private:
  std::string path_;
  std::string text_;
  std::vector<uint32_t> lineStarts_;
};

/// The files that spans point into.
struct SourceSet {
  /// Put before each path in messages, so that they name files as the user would.
  std::string displayRoot;
  std::vector<std::shared_ptr<const SourceFile>> files;

  const SourceFile& operator[](FileId id) const { return *files[id]; }
  std::string_view text(Span span) const;
  std::string displayPath(FileId id) const;
  /// `path:line:column`.
  std::string describe(Span span) const;
};

}  // namespace pbml
