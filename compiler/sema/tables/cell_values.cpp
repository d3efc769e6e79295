#include "compiler/sema/tables/cell_values.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "core/text/terminal_text.hpp"
#include "core/text/unicode.hpp"

namespace pbml::sema {
namespace {

constexpr auto kCellSpaces = std::to_array<std::string_view>({" ", "\t", "\n", "\u00a0", "\u202f"});

size_t spaceAtStart(std::string_view text) {
  const auto* const space = std::find_if(kCellSpaces.begin(), kCellSpaces.end(),
                                         [&](std::string_view each) { return text.starts_with(each); });
  return space == kCellSpaces.end() ? 0 : space->size();
}

size_t spaceAtEnd(std::string_view text) {
  const auto* const space =
      std::find_if(kCellSpaces.begin(), kCellSpaces.end(), [&](std::string_view each) { return text.ends_with(each); });
  return space == kCellSpaces.end() ? 0 : space->size();
}

/// With the sign as `from_chars` takes it.
std::string plainNumber(std::string_view text) {
  constexpr std::string_view kMinusSign = "\u2212";
  if (text.starts_with(kMinusSign)) return "-" + std::string(text.substr(kMinusSign.size()));
  return std::string(text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text);
}

template <typename Number>
std::optional<Number> parseWhole(const std::string& text) {
  Number value{};
  const char* end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, value);
  return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

constexpr auto kCellQuotes = std::to_array<std::string_view>({"\"", "“", "”", "„"});

size_t quoteAtStart(std::string_view text) {
  const auto* const quote = std::find_if(kCellQuotes.begin(), kCellQuotes.end(),
                                         [&](std::string_view each) { return text.starts_with(each); });
  return quote == kCellQuotes.end() ? 0 : quote->size();
}

/// Takes an item from the front of a trimmed text. A map's key ends at a colon too.
CellItem takeItem(std::string_view& text, bool isKey) {
  const auto endsItem = [&](std::string_view rest) {
    return rest.empty() || spaceAtStart(rest) > 0 || (isKey && rest.starts_with(':'));
  };
  if (const size_t opening = quoteAtStart(text); opening > 0) {
    size_t closing = opening;
    while (closing < text.size() && quoteAtStart(text.substr(closing)) == 0) ++closing;
    const std::string_view rest = text.substr(closing + quoteAtStart(text.substr(closing)));
    const bool hasComma = rest.starts_with(',') || rest.starts_with(';');
    if (closing < text.size() && (hasComma || endsItem(rest))) {
      const CellItem item{text.substr(opening, closing - opening), true};
      text = trimCell(rest.substr(hasComma ? 1 : 0));
      return item;
    }
  }
  size_t length = 0;
  while (!endsItem(text.substr(length))) ++length;
  const CellItem item{text.substr(0, length)};
  text = trimCell(text.substr(length));
  return item;
}

}  // namespace

std::string_view trimCell(std::string_view text) {
  while (const size_t length = spaceAtStart(text)) text.remove_prefix(length);
  while (const size_t length = spaceAtEnd(text)) text.remove_suffix(length);
  return text;
}

std::string quoteCell(std::string_view text) {
  constexpr size_t kLongest = 40;
  return '`' + abbreviate(text, kLongest) + '`';
}

std::vector<CellItem> splitCell(std::string_view text) {
  std::vector<CellItem> items;
  for (text = trimCell(text); !text.empty();) items.push_back(takeItem(text, false));
  return items;
}

std::optional<std::vector<CellItem>> splitMapCell(std::string_view text) {
  std::vector<CellItem> items;
  for (text = trimCell(text); !text.empty();) {
    if (text.starts_with(':')) return std::nullopt;
    items.push_back(takeItem(text, true));
    if (!text.starts_with(':') || text.size() == 1) return std::nullopt;
    text = trimCell(text.substr(1));
    items.push_back(takeItem(text, false));
  }
  return items;
}

bool mayGroupThousands(std::string_view number) {
  constexpr std::string_view kDigits = "0123456789";
  constexpr size_t kGroup = 3;
  const size_t first = number.find_first_of(kDigits);
  const size_t mark = number.find_first_of(".,");
  return mark != std::string_view::npos && first < mark && mark - first <= kGroup && number[first] != '0' &&
         number.size() - mark - 1 == kGroup && number.find_first_not_of(kDigits, mark + 1) == std::string_view::npos;
}

std::optional<double> parseFloatCell(std::string_view text, char separator) {
  std::string number = plainNumber(text);
  if (const size_t comma = number.find(','); comma != std::string::npos) {
    if (separator != ';' && mayGroupThousands(number)) return std::nullopt;
    number[comma] = '.';
  }
  const std::optional<double> value = parseWhole<double>(number);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<int64_t> parseIntCell(std::string_view text) {
  std::string number = plainNumber(text);
  const size_t mark = number.find_first_of(".,");
  if (mark != std::string::npos && number.find_first_not_of('0', mark + 1) == std::string::npos &&
      !mayGroupThousands(number)) {
    number.resize(mark);
  }
  return parseWhole<int64_t>(number);
}

std::optional<bool> parseBooleanCell(std::string_view text) {
  const std::string word = foldCase(text);
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  return std::nullopt;
}

}  // namespace pbml::sema
