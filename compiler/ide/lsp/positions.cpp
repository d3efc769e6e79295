#include "compiler/ide/lsp/positions.hpp"

#include <fmt/core.h>

#include <cctype>
#include <charconv>
#include <cstddef>
#include <filesystem>

#include "core/text/utf8.hpp"

namespace pbml::lsp {

uint32_t offsetOf(const SourceFile& source, Position position) {
  if (position.line >= source.lineCount()) return static_cast<uint32_t>(source.text().size());
  const std::string_view line = source.line(position.line + 1);
  size_t offset = 0;
  for (size_t units = 0; offset < line.size();) {
    const DecodedCodePoint next = codePointAt(line, offset);
    units += next.value > 0xFFFF ? 2 : 1;
    if (units > position.character) break;
    offset += next.length;
  }
  return source.lineStart(position.line + 1) + static_cast<uint32_t>(offset);
}

Position positionOf(const SourceFile& source, uint32_t offset) {
  const uint32_t line = source.position(offset).line;
  return {line - 1,
          static_cast<uint32_t>(countUtf16Units(source.line(line).substr(0, offset - source.lineStart(line))))};
}

std::string documentOfUri(std::string_view uri) {
  std::string_view path;
  for (const std::string_view start : {"file:/", "file:///", "file://localhost/"}) {
    if (uri.starts_with(start)) path = uri.substr(start.size() - 1);
  }
  if (path.empty() || path.starts_with("//")) return std::string(uri);
  std::string decoded;
  for (size_t i = 0; i < path.size(); ++i) {
    uint8_t byte = 0;
    const char* digits = path.data() + i + 1;
    const bool escaped =
        path[i] == '%' && i + 2 < path.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escaped ? static_cast<char>(byte) : path[i];
    i += escaped ? 2 : 0;
  }
  return std::filesystem::path(decoded).lexically_normal().string();
}

std::string uriOfDocument(std::string_view document) {
  if (!document.starts_with('/')) return std::string(document);
  std::string uri = "file://";
  for (const char letter : document) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool plain = std::isalnum(byte) != 0 || std::string_view("/-._~").find(letter) != std::string_view::npos;
    uri += plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

}  // namespace pbml::lsp
