#include "core/source/source_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/text/utf8.hpp"

namespace pbml {

SourceFile::SourceFile(std::string path, std::string text) : path_(std::move(path)), text_(std::move(text)) {
  lineStarts_.push_back(0);
  for (uint32_t i = 0; i < text_.size(); ++i) {
    if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) lineStarts_.push_back(i + 1);
  }
}

LineColumn SourceFile::position(uint32_t offset) const {
  offset = std::min(offset, static_cast<uint32_t>(text_.size()));
  const auto line = static_cast<uint32_t>(std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin());
  const size_t before = countCodePoints(std::string_view(text_).substr(lineStart(line), offset - lineStart(line)));
  return {line, static_cast<uint32_t>(before) + 1};
}

std::string_view SourceFile::line(uint32_t line) const {
  const size_t end = line < lineCount() ? lineStart(line + 1) : text_.size();
  std::string_view content = std::string_view(text_).substr(lineStart(line), end - lineStart(line));
  if (content.ends_with('\n')) content.remove_suffix(1);
  if (content.ends_with('\r')) content.remove_suffix(1);
  return content;
}

std::string_view SourceSet::text(Span span) const {
  return std::string_view((*this)[span.file].text()).substr(span.begin, span.end - span.begin);
}

std::string SourceSet::displayPath(FileId id) const {
  const std::string& path = (*this)[id].path();
  // Files built into the programs are named like <stdlib>/dice.pbml, and are in no folder of the user's.
  if (displayRoot.empty() || path.starts_with('/') || path.starts_with('<')) return path;
  return displayRoot.ends_with('/') ? displayRoot + path : displayRoot + '/' + path;
}

std::string SourceSet::describe(Span span) const {
  if (!span.valid()) return displayRoot.empty() ? "." : displayRoot;
  const LineColumn place = (*this)[span.file].position(span.begin);
  return fmt::format("{}:{}:{}", displayPath(span.file), place.line, place.column);
}

}  // namespace pbml
