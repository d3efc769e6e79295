#include "host/engine/report/text_table.hpp"

#include <algorithm>
#include <utility>

#include "core/text/terminal_text.hpp"

namespace pbml::host {
namespace {

constexpr size_t kColumnGap = 2;

}  // namespace

TextTable::TextTable(std::vector<std::string> headings) : columns_(headings.size()) { addRow(std::move(headings)); }

void TextTable::addRow(std::vector<std::string> cells) {
  for (size_t index = 0; index < cells.size(); ++index) {
    std::string& cell = cells[index];
    std::ranges::replace(cell, '\t', ' ');
    cell = escapeForTerminal(cell);
    Column& column = columns_[index];
    column.width = std::max(column.width, displayWidth(cell));
    if (rows_.empty()) continue;
    column.hasWords = column.hasWords || cell.find_first_not_of("0123456789.-+%?") != std::string::npos;
    column.hasDigits = column.hasDigits || cell.find_first_of("0123456789") != std::string::npos;
  }
  rows_.push_back(std::move(cells));
}

size_t TextTable::width() const {
  size_t total = 0;
  for (const Column& column : columns_) total += column.width + kColumnGap;
  return total - kColumnGap;
}

std::string TextTable::text(std::string_view indent) const {
  std::string table;
  for (const std::vector<std::string>& row : rows_) {
    std::string line(indent);
    for (size_t index = 0; index < row.size(); ++index) {
      const size_t padding = columns_[index].width - displayWidth(row[index]);
      const size_t before = columns_[index].hasDigits && !columns_[index].hasWords ? padding : 0;
      line.append(before, ' ').append(row[index]).append(padding - before + kColumnGap, ' ');
    }
    table.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
  }
  return table;
}

}  // namespace pbml::host
