#pragma once

#include <cctype>
#include <cstdint>
#include <string>
#include <string_view>

namespace pbml {

/// Unicode's composed form (NFC), in which both ways to write an accent are the same bytes.
/// Like `foldCase`, it leaves text that is not UTF-8 as it is.
std::string normalize(std::string_view text);

/// A key under which texts are equal if they differ only in letter case or in the form of their accents.
std::string foldCase(std::string_view text);

/// Whether a byte of source code may be part of a name or a number.
inline bool isInName(char byte) {
  return static_cast<unsigned char>(byte) >= 0x80 || byte == '_' || std::isalnum(static_cast<unsigned char>(byte)) != 0;
}

enum class CharacterKind : uint8_t { Letter, MarkOrDigit, Other };
CharacterKind kindOfCharacter(char32_t character);

}  // namespace pbml
