#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pbml::host {

/// Rows of cells, set in columns for a terminal or a mail in plain text. Columns of numbers are set flush right.
class TextTable {
 public:
  explicit TextTable(std::vector<std::string> headings);

  /// Cells are escaped here, so that none can reach another line or steer a terminal.
  void addRow(std::vector<std::string> cells);
  size_t width() const;
  std::string text(std::string_view indent) const;

 private:
  struct Column {
    size_t width = 0;
    bool hasWords = false;
    bool hasDigits = false;
  };

  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace pbml::host
