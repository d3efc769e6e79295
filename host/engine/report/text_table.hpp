#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pbml::host {

/// Rows of cells, set in columns for a terminal or a mail in plain text. Columns of numbers are set flush right.
/// Cells are escaped here, so that none can reach another line or steer a terminal.
class TextTable {
 public:
  explicit TextTable(const std::vector<std::string>& headings);

  /// A short row is filled up with empty cells.
  void addRow(const std::vector<std::string>& cells);
  /// Cells fill the table row by row.
  void addCell(std::string_view text);

  size_t width() const;
  std::string text(std::string_view indent) const;

 private:
  struct Column {
    size_t width = 0;
    bool hasWords = false;
    bool hasDigits = false;
  };

  struct Cell {
    size_t bytes;
    size_t width;
  };

  std::vector<Column> columns_;
  size_t nextColumn_ = 0;
  std::vector<Cell> cells_;
  /// The escaped texts of all cells, one after another.
  std::string texts_;
};

}  // namespace pbml::host
