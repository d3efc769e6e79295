#include "core/text/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

#include "core/text/utf8.hpp"

namespace pbml {
namespace {

std::string composePiece(std::string_view text, int extraOptions) {
  utf8proc_uint8_t* mapped = nullptr;
  const auto length =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), static_cast<utf8proc_ssize_t>(text.size()),
                   &mapped, static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | extraOptions));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, &std::free);
  if (length == UTF8PROC_ERROR_NOMEM) throw std::bad_alloc();
  if (length < 0) return std::string(text);
  return {reinterpret_cast<const char*>(mapped), static_cast<size_t>(length)};
}

/// Ordering a run of accents takes quadratic time, so a run longer than any real text has (Unicode Standard Annex 15)
/// is cut into pieces.
std::string composeText(std::string_view text, int extraOptions) {
  constexpr size_t kLongestRun = 30;
  std::string result;
  size_t start = 0;
  size_t run = 0;
  for (size_t offset = 0; offset < text.size();) {
    const DecodedCodePoint next = codePointAt(text, offset);
    const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(next.value));
    run = category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC ? run + 1 : 0;
    if (run > kLongestRun) {
      result += composePiece(text.substr(start, offset - start), extraOptions);
      start = offset;
      run = 1;
    }
    offset += next.length;
  }
  return result + composePiece(text.substr(start), extraOptions);
}

}  // namespace

std::string normalize(std::string_view text) { return isAllAscii(text) ? std::string(text) : composeText(text, 0); }

std::string foldCase(std::string_view text) {
  if (!isAllAscii(text)) return composeText(text, UTF8PROC_CASEFOLD);
  std::string folded(text);
  for (char& letter : folded) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return folded;
}

CharacterKind kindOfCharacter(char32_t character) {
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(character));
  if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) return CharacterKind::Letter;
  if (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ND) return CharacterKind::MarkOrDigit;
  return CharacterKind::Other;
}

}  // namespace pbml
