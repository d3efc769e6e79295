#include "compiler/sema/tables/cell_values.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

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

/// Whether the text from a point or comma on could be the last group of a large number, as in `1,000`.
bool mayGroupThousands(const std::string& number, size_t mark) {
  constexpr size_t kGroupLength = 4;
  return number.size() - mark == kGroupLength && !number.starts_with('0') && !number.starts_with("-0");
}

}  // namespace

std::string_view trimCell(std::string_view text) {
  while (const size_t length = spaceAtStart(text)) text.remove_prefix(length);
  while (const size_t length = spaceAtEnd(text)) text.remove_suffix(length);
  return text;
}

std::vector<std::string_view> splitCell(std::string_view text) {
  std::vector<std::string_view> items;
  for (text = trimCell(text); !text.empty(); text = trimCell(text)) {
    size_t length = 0;
    while (length < text.size() && spaceAtStart(text.substr(length)) == 0) ++length;
    items.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return items;
}

std::optional<double> parseFloatCell(std::string_view text, char separator) {
  std::string number = plainNumber(text);
  if (const size_t comma = number.find(','); comma != std::string::npos) {
    if (separator != ';' && mayGroupThousands(number, comma)) return std::nullopt;
    number[comma] = '.';
  }
  const std::optional<double> value = parseWhole<double>(number);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<int64_t> parseIntCell(std::string_view text) {
  std::string number = plainNumber(text);
  const size_t mark = number.find_first_of(".,");
  if (mark != std::string::npos && number.find_first_not_of('0', mark + 1) == std::string::npos &&
      !mayGroupThousands(number, mark)) {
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
