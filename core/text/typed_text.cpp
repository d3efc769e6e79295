#include "core/text/typed_text.hpp"

#include <algorithm>

#include "core/text/unicode.hpp"
#include "core/text/utf8.hpp"

namespace pbml {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

constexpr bool within(char32_t letter, char32_t first, char32_t last) { return first <= letter && letter <= last; }

/// Printable ASCII with single spaces between words: nearly every line, and all that bots write.
bool isPlain(std::string_view text) {
  char previous = ' ';
  for (const char letter : text) {
    if (letter < ' ' || letter > '~' || (letter == ' ' && previous == ' ')) return false;
    previous = letter;
  }
  return previous != ' ' || text.empty();
}

bool isSpace(char32_t letter) {
  constexpr std::u32string_view kSpaces = U" \x85\u00A0\u1680\u2028\u2029\u202F\u205F\u3000";
  return within(letter, '\t', '\r') || within(letter, 0x2000, 0x200A) || kSpaces.find(letter) != kNowhere;
}

/// Byte-order and direction marks, optional breaks, and the end-of-file mark of DOS.
bool isInvisible(char32_t letter) {
  constexpr std::u32string_view kMarks = U"\x1A\u00AD\u061C\u200B\u200E\u200F\u2060\uFEFF";
  return within(letter, 0x202A, 0x202E) || within(letter, 0x2066, 0x2069) || kMarks.find(letter) != kNowhere;
}

char32_t plainForm(char32_t letter) {
  if (isSpace(letter)) return ' ';
  if (within(letter, 0x2018, 0x201B)) return '\'';
  if (within(letter, 0x201C, 0x201F)) return '"';
  return letter < ' ' || within(letter, 0x7F, 0x9F) ? kReplacementCharacter : letter;
}

std::string withPlainCharacters(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (size_t offset = 0; offset < text.size();) {
    const DecodedCodePoint next = codePointAt(text, offset);
    offset += next.length;
    if (within(next.value, ' ', '~')) {
      plain += static_cast<char>(next.value);
    } else if (!isInvisible(next.value)) {
      appendUtf8(plain, plainForm(next.value));
    }
  }
  return plain;
}

void appendSingly(std::string& text, char letter) {
  if (letter != ' ' || (!text.empty() && text.back() != ' ')) text += letter;
}

}  // namespace

std::string plainLine(std::string_view line) {
  return isPlain(line) ? std::string(line) : normalize(withPlainCharacters(line));
}

std::string cleanLine(std::string_view line) {
  if (isPlain(line) && line.find('#') == kNowhere) return std::string(line);
  const std::string plain = plainLine(line);
  std::string clean;
  for (size_t offset = 0; offset < plain.size() && plain[offset] != '#'; ++offset) {
    const bool startsWord = clean.empty() || isSeparator(clean.back()) || clean.back() == ':';
    const size_t closing = plain[offset] == '"' && startsWord ? plain.find('"', offset + 1) : kNowhere;
    if (closing == kNowhere) {
      appendSingly(clean, plain[offset]);
    } else {
      clean.append(plain, offset, closing + 1 - offset);
      offset = closing;
    }
  }
  if (clean.ends_with(' ')) clean.pop_back();
  return clean;
}

std::string keyOf(std::string_view text) {
  if (isPlain(text)) return foldCase(text);
  std::string spaced;
  for (const char letter : withPlainCharacters(text)) appendSingly(spaced, letter);
  return foldCase(trimSpaces(spaced));
}

bool hasKey(std::string_view text, std::string_view key) {
  if (!isPlain(text)) return keyOf(text) == key;
  return std::ranges::equal(text, key, {}, lowerAscii);
}

std::string_view trimSpaces(std::string_view text) {
  const size_t first = text.find_first_not_of(' ');
  return first == kNowhere ? std::string_view() : text.substr(first, text.find_last_not_of(' ') + 1 - first);
}

}  // namespace pbml
