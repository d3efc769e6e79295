#include "core/text/terminal_text.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <cstdint>

#include <fmt/format.h>
#include <algorithm>
#include "core/text/utf8.hpp"

namespace pbml {
namespace {

bool isPrintable(char letter) { return letter >= ' ' && letter <= '~'; }

bool steersTerminal(char32_t value) {
  const bool control = value < 0x20 || (value >= 0x7F && value <= 0x9F);
  const bool separator = value == 0x2028 || value == 0x2029;
  const bool direction = value == 0x061C || value == 0x200E || value == 0x200F ||
                         (value >= 0x202A && value <= 0x202E) || (value >= 0x2066 && value <= 0x2069);
  return control || separator || direction;
}

void appendEscapingAllBut(std::string& escaped, std::string_view text, std::u32string_view kept) {
  if (isPrintableAscii(text)) {
    escaped += text;
    return;
  }
  for (size_t offset = 0; offset < text.size();) {
    const std::string_view rest = text.substr(offset);
    const auto plain = static_cast<size_t>(std::ranges::find_if_not(rest, isPrintable) - rest.begin());
    escaped += rest.substr(0, plain);
    offset += plain;
    if (offset == text.size()) return;
    const DecodedCodePoint next = codePointAt(text, offset);
    if (!next.valid) {
      escaped += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[offset]));
    } else if (steersTerminal(next.value) && kept.find(next.value) == std::u32string_view::npos) {
      escaped += fmt::format("\\u{{{:x}}}", static_cast<uint32_t>(next.value));
    } else {
      escaped += text.substr(offset, next.length);
    }
    offset += next.length;
  }
}

}  // namespace

bool isPrintableAscii(std::string_view text) {
  // Without an early exit, many letters are tested at once.
  unsigned char others = 0;
  for (const char letter : text) others |= static_cast<unsigned char>(!isPrintable(letter));
  return others == 0;
}

void appendForTerminal(std::string& escaped, std::string_view text) { appendEscapingAllBut(escaped, text, U"\t"); }

std::string escapeForTerminal(std::string_view text) {
  std::string escaped;
  appendForTerminal(escaped, text);
  return escaped;
}

std::string escapeLinesForTerminal(std::string_view text) {
  std::string escaped;
  appendEscapingAllBut(escaped, text, U"\t\n");
  return escaped;
}

size_t displayWidth(std::string_view text) {
  if (isPrintableAscii(text)) return text.size();
  size_t width = 0;
  for (size_t offset = 0; offset < text.size();) {
    const DecodedCodePoint next = codePointAt(text, offset);
    width += static_cast<size_t>(utf8proc_charwidth(static_cast<utf8proc_int32_t>(next.value)));
    offset += next.length;
  }
  return width;
}

std::string abbreviate(std::string_view text, size_t codePoints) {
  const size_t end = offsetOfCodePoint(text, codePoints);
  return std::string(text.substr(0, end)) + (end < text.size() ? "..." : "");
}

}  // namespace pbml
