#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pbml {

/// Unicode's composed form (NFC), in which both ways to write an accent are the same bytes.
/// Like `foldCase`, it leaves text that is not UTF-8 as it is.
std::string normalize(std::string_view text);

/// A key under which texts are equal if they differ only in letter case or in the form of their accents.
std::string foldCase(std::string_view text);

enum class CharacterKind : uint8_t { Letter, MarkOrDigit, Other };
CharacterKind kindOfCharacter(char32_t character);

}  // namespace pbml
