#include "host/engine/orders/words.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/format.h>
#include "core/text/terminal_text.hpp"
#include "core/text/unicode.hpp"
#include "core/text/utf8.hpp"

namespace pbml::host {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

constexpr bool isSeparator(char letter) { return letter == ' ' || letter == ','; }
constexpr char lowerAscii(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}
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

std::string cleanLine(std::string_view line) {
  if (isPlain(line) && line.find('#') == kNowhere) return std::string(line);
  const std::string plain = normalize(withPlainCharacters(line));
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

std::string echo(std::string_view text) {
  constexpr size_t kLongest = 60;
  return '`' + abbreviate(text, kLongest) + '`';
}

std::string suggestion(const std::optional<std::string>& nearest) {
  return nearest ? "; did you mean " + echo(*nearest) + '?' : "";
}

std::string_view trimSpaces(std::string_view text) {
  const size_t first = text.find_first_not_of(' ');
  return first == kNowhere ? std::string_view() : text.substr(first, text.find_last_not_of(' ') + 1 - first);
}

std::string_view withoutQuotes(std::string_view text) {
  return text.size() > 1 && text.starts_with('"') && text.ends_with('"') ? text.substr(1, text.size() - 2) : text;
}

std::optional<int64_t> parseCount(std::string_view text) {
  int64_t count = 0;
  const char* const end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, count);
  if (result.ec != std::errc() || result.ptr != end || text.front() == '-') return std::nullopt;
  return count;
}

std::string_view Words::nextBare() {
  const auto length = static_cast<size_t>(std::ranges::find_if(text_, isSeparator) - text_.begin());
  const std::string_view word = text_.substr(0, length);
  text_.remove_prefix(length);
  skipSeparators();
  return word;
}

Word Words::next() {
  if (!text_.starts_with('"')) return {nextBare()};
  const size_t closing = closingQuote();
  const Word word{text_.substr(1, closing - 1), true};
  text_.remove_prefix(closing + 1);
  skipSeparators();
  return word;
}

Word Words::rest() {
  if (text_.starts_with('"') && Words(text_.substr(closingQuote() + 1)).done()) return next();
  return {std::exchange(text_, {})};
}

void Words::skipSeparators() {
  while (!text_.empty() && isSeparator(text_.front())) text_.remove_prefix(1);
}

size_t Words::closingQuote() const {
  const size_t closing = text_.find('"', 1);
  if (closing == kNowhere) throw Refusal("the quote in " + echo(text_) + " is not closed");
  return closing;
}

size_t findSubjectColon(std::string_view line) {
  if (line.starts_with('"')) return line.find(':', line.find('"', 1));
  const size_t colon = line.find(':');
  return colon == kNowhere || line.substr(0, colon).find(" \"") == kNowhere ? colon : kNowhere;
}

Keyword keywordOf(std::string_view line) {
  const std::string_view word = Words(line).nextBare();
  const auto* const found = std::ranges::find_if(
      kKeywords, [&](std::string_view keyword) { return std::ranges::equal(word, keyword, {}, lowerAscii); });
  const auto keyword = static_cast<Keyword>(found - kKeywords.begin());
  if (keyword == Keyword::None || keyword == Keyword::Repeat) return keyword;
  return findSubjectColon(line) == kNowhere ? keyword : Keyword::None;
}

std::string withAdvice(std::string reason, std::string_view line) {
  if (line.starts_with('@') && line.size() > 1) {
    return "a standing order begins with `repeat`, not `@`" +
           suggestion(fmt::format("repeat {}", trimSpaces(line.substr(1))));
  }
  const size_t mark = std::min(line.find(';'), line.find("//"));
  if (mark == kNowhere) return reason;
  const std::string_view advice = "each order has a line of its own, and a comment begins with `#`";
  if (mark == 0) return std::string(advice);
  const std::string_view rest = line.substr(std::min(line.find_first_not_of(";/ ", mark), line.size()));
  const std::string mended = fmt::format("{}{}{}", trimSpaces(line.substr(0, mark)), rest.empty() ? "" : " # ", rest);
  return fmt::format("{} ({}, as in {})", reason, advice, echo(mended));
}

std::string_view afterKeyword(std::string_view line) {
  Words words(line);
  words.nextBare();
  return words.remaining();
}

}  // namespace pbml::host
