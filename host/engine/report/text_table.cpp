#include "host/engine/report/text_table.hpp"

#include <algorithm>

#include "core/debug/assert.hpp"
#include "core/text/terminal_text.hpp"

namespace pbml::host {
namespace {

constexpr size_t kColumnGap = 2;

}  // namespace

TextTable::TextTable(const std::vector<std::string>& headings) : columns_(headings.size()) {
  PBML_ASSERT(!headings.empty(), "A table has a column.");
  addRow(headings);
}

void TextTable::addRow(const std::vector<std::string>& cells) {
  PBML_ASSERT(nextColumn_ == 0 && cells.size() <= columns_.size(), "A row fits between the table's edges.");
  for (size_t index = 0; index < columns_.size(); ++index) {
    addCell(index < cells.size() ? std::string_view(cells[index]) : "");
  }
}

void TextTable::addCell(std::string_view text) {
  std::string escaped;
  size_t width = text.size();
  if (!isPrintableAscii(text)) {
    escaped = escapeForTerminal(text);
    std::ranges::replace(escaped, '\t', ' ');
    text = escaped;
    width = displayWidth(text);
  }
  Column& column = columns_[nextColumn_];
  column.width = std::max(column.width, width);
  const bool isHeading = cells_.size() < columns_.size();
  for (size_t index = 0; !isHeading && !column.hasWords && index < text.size(); ++index) {
    if (text[index] >= '0' && text[index] <= '9') {
      column.hasDigits = true;
    } else {
      column.hasWords = std::string_view(".-+%?").find(text[index]) == std::string_view::npos;
    }
  }
  texts_ += text;
  cells_.push_back({text.size(), width});
  if (++nextColumn_ == columns_.size()) nextColumn_ = 0;
}

size_t TextTable::width() const {
  size_t total = 0;
  for (const Column& column : columns_) total += column.width + kColumnGap;
  return total - kColumnGap;
}

std::string TextTable::text(std::string_view indent) const {
  PBML_ASSERT(nextColumn_ == 0, "The last row is whole.");
  std::string table;
  std::string_view texts = texts_;
  for (auto cell = cells_.begin(); cell != cells_.end();) {
    table += indent;
    size_t spaces = 0;
    for (const Column& column : columns_) {
      const size_t padding = column.width - cell->width;
      const size_t before = column.hasDigits && !column.hasWords ? padding : 0;
      table.append(spaces + before, ' ').append(texts.substr(0, cell->bytes));
      spaces = padding - before + kColumnGap;
      texts.remove_prefix(cell->bytes);
      ++cell;
    }
    table.erase(table.find_last_not_of(' ') + 1);
    table += '\n';
  }
  return table;
}

}  // namespace pbml::host
