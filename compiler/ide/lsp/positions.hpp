#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/source/source_file.hpp"

namespace pbml::lsp {

/// Both count from 0, characters in UTF-16 code units.
struct Position {
  uint32_t line = 0;
  uint32_t character = 0;
};

/// A position past the end of its line or of the text means that end.
uint32_t offsetOf(const SourceFile& source, Position position);
Position positionOf(const SourceFile& source, uint32_t offset);

/// The path of a `file:` URI; any other URI names its document as it is.
std::string documentOfUri(std::string_view uri);
std::string uriOfDocument(std::string_view document);

}  // namespace pbml::lsp
