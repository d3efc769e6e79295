#include "core/text/names.hpp"

#include <utf8proc.h>

#include "core/text/unicode.hpp"
#include "core/text/utf8.hpp"

namespace pbml {

std::string nameFromWords(std::string_view title) {
  const std::string text = normalize(title);
  std::string name;
  bool startsWord = true;
  for (size_t offset = 0; offset < text.size();) {
    const DecodedCodePoint next = codePointAt(text, offset);
    offset += next.length;
    if (next.value == '\'' || next.value == U'’') continue;
    const CharacterKind kind = next.value == '_' ? CharacterKind::Letter : kindOfCharacter(next.value);
    if (kind == CharacterKind::MarkOrDigit && name.empty()) return {};
    if (kind != CharacterKind::Other) {
      const auto letter = static_cast<utf8proc_int32_t>(next.value);
      appendUtf8(name, static_cast<char32_t>(startsWord ? utf8proc_totitle(letter) : letter));
    }
    startsWord = kind == CharacterKind::Other;
  }
  return name;
}

}  // namespace pbml
