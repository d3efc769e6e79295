#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace pbml {

inline constexpr char32_t kReplacementCharacter = 0xFFFD;

struct DecodedCodePoint {
  /// The replacement character where the bytes are not UTF-8.
  char32_t value;
  /// In bytes; 1 where they are not UTF-8.
  size_t length;
  bool valid;
};

constexpr bool isContinuationByte(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

/// Whether UTF-8 can hold `value`: it is in range and no surrogate.
constexpr bool isScalarValue(char32_t value) { return value < 0xD800 || (value > 0xDFFF && value <= 0x10FFFF); }

/// The code point that starts at `offset`, which must be inside `text`.
DecodedCodePoint codePointAt(std::string_view text, size_t offset);
/// `value` must be a scalar value.
void appendUtf8(std::string& text, char32_t value);
bool isValidUtf8(std::string_view text);

inline bool isAllAscii(std::string_view text) {
  // Without an early exit, many bytes are tested at once.
  unsigned char bits = 0;
  for (const char byte : text) bits |= static_cast<unsigned char>(byte);
  return bits < 0x80;
}

// These take valid UTF-8.
size_t countCodePoints(std::string_view text);
size_t countUtf16Units(std::string_view text);
/// The byte offset of code point number `index`, counted from 0, or the size of a text that has too few.
size_t offsetOfCodePoint(std::string_view text, size_t index);

}  // namespace pbml
