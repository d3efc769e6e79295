#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pbml::sema {

inline constexpr size_t kMaxTableCells = 1'000'000;

struct Cell {
  /// Without the white space around it, unless that is quoted.
  std::string text;
  /// Its bytes in the sheet's text.
  uint32_t begin = 0;
  uint32_t end = 0;
};

struct SheetRow {
  /// From 1, as a spreadsheet program shows it.
  size_t number = 0;
  std::vector<Cell> cells;

  /// Empty past the row's end.
  std::string_view textAt(size_t column) const;
};

/// A spreadsheet export, from its header on and without blank rows.
struct Sheet {
  char separator = ',';
  /// Empty if no row looks like a header.
  std::vector<SheetRow> rows;
  /// The last cell of the last row, if its quote is never closed.
  bool endsInsideQuote = false;
  /// It has more than `kMaxTableCells`, and was not read to its end.
  bool isTooLarge = false;
};

/// Whether a cell as it is written begins and ends with a quote, and doubles those between.
bool isWellQuoted(std::string_view written);

/// Splits UTF-8 text at whichever separator gives the best header: of the first rows, that with the most cells for
/// which `isColumnName` holds. A first line such as `sep=;` chooses the separator.
Sheet readSheet(std::string_view text, const std::function<bool(std::string_view)>& isColumnName);

}  // namespace pbml::sema
