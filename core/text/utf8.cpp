#include "core/text/utf8.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace pbml {

DecodedCodePoint codePointAt(std::string_view text, size_t offset) {
  const auto first = static_cast<unsigned char>(text[offset]);
  if (first < 0x80) return {first, 1, true};
  utf8proc_int32_t value = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + offset),
                                       static_cast<utf8proc_ssize_t>(text.size() - offset), &value);
  if (length <= 0) return {kReplacementCharacter, 1, false};
  return {static_cast<char32_t>(value), static_cast<size_t>(length), true};
}

void appendUtf8(std::string& text, char32_t value) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(value), bytes.data());
  text.append(reinterpret_cast<const char*>(bytes.data()), static_cast<size_t>(length));
}

bool isValidUtf8(std::string_view text) {
  if (isAllAscii(text)) return true;
  for (size_t offset = 0; offset < text.size();) {
    const DecodedCodePoint next = codePointAt(text, offset);
    if (!next.valid) return false;
    offset += next.length;
  }
  return true;
}

size_t countCodePoints(std::string_view text) {
  size_t count = 0;
  for (const char byte : text) count += isContinuationByte(byte) ? 0 : 1;
  return count;
}

size_t countUtf16Units(std::string_view text) {
  const auto startsPair = [](char byte) { return static_cast<unsigned char>(byte) >= 0xF0; };
  return countCodePoints(text) + static_cast<size_t>(std::ranges::count_if(text, startsPair));
}

size_t offsetOfCodePoint(std::string_view text, size_t index) {
  for (size_t offset = 0; offset < text.size(); ++offset) {
    if (!isContinuationByte(text[offset]) && index-- == 0) return offset;
  }
  return text.size();
}

}  // namespace pbml
