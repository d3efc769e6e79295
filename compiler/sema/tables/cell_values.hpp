#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

// How people write values in a spreadsheet.

namespace pbml::sema {

/// Without white space at either end, no-break spaces included.
std::string_view trimCell(std::string_view text);
/// The items of a list, which white space parts.
std::vector<std::string_view> splitCell(std::string_view text);

// Each gives nothing for text that is no such value. `separator` is the sheet's: where it is a comma, `1,234` might be
// a thousand or a fraction, and is refused.
std::optional<double> parseFloatCell(std::string_view text, char separator);
/// Also takes a whole number with a decimal point, such as `3.0`.
std::optional<int64_t> parseIntCell(std::string_view text);
/// `true`, `yes`, `on` or `1`, or their opposites, in any case.
std::optional<bool> parseBooleanCell(std::string_view text);

}  // namespace pbml::sema
