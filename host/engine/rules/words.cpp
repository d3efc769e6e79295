#include "host/engine/rules/words.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/format.h>
#include "core/text/terminal_text.hpp"

namespace pbml::host {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

}  // namespace

std::string echo(std::string_view text) {
  constexpr size_t kLongest = 60;
  return '`' + abbreviate(text, kLongest) + '`';
}

std::string suggestion(const std::optional<std::string>& nearest) {
  return nearest ? "; did you mean " + echo(*nearest) + '?' : "";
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
      kOrderKeywords, [&](std::string_view keyword) { return std::ranges::equal(word, keyword, {}, lowerAscii); });
  const auto keyword = static_cast<Keyword>(found - kOrderKeywords.begin());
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
