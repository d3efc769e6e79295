#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// How people write values in a spreadsheet.

namespace pbml::sema {

/// Without white space at either end, no-break spaces included.
std::string_view trimCell(std::string_view text);
/// A cell's text as a message repeats it: in backticks, and cut short.
std::string quoteCell(std::string_view text);

struct CellItem {
  std::string_view text;
  bool isQuoted = false;
};
/// The items of a list, which white space parts. One that holds white space stands in straight or curly quotes.
std::vector<CellItem> splitCell(std::string_view text);
/// The keys and values of `iron:1 "Code of Laws":2`, in turn; nothing if a colon or a value is missing.
std::optional<std::vector<CellItem>> splitMapCell(std::string_view text);

/// Whether a number such as `1,200` or `1.200` could be a whole one, with its digits in groups.
bool mayGroupThousands(std::string_view number);

// Each gives nothing for text that is no such value. `separator` is the sheet's: unless it is a semicolon, `1,234` is
// more likely a thousand than a fraction, and is refused.
std::optional<double> parseFloatCell(std::string_view text, char separator);
/// Also takes a whole number with a decimal point, such as `3.0`.
std::optional<int64_t> parseIntCell(std::string_view text);
/// `true`, `yes`, `on` or `1`, or their opposites, in any case.
std::optional<bool> parseBooleanCell(std::string_view text);

}  // namespace pbml::sema
