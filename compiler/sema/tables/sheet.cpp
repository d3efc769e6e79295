#include "compiler/sema/tables/sheet.hpp"

#include <csv.h>

#include <algorithm>
#include <array>
#include <limits>
#include <new>
#include <utility>

#include "compiler/sema/tables/cell_values.hpp"

namespace pbml::sema {
namespace {

/// A header further down than this is not looked for.
constexpr size_t kMaxTitleRows = 50;

class SheetSplitter {
 public:
  explicit SheetSplitter(char separator) {
    csv_init(&parser_, CSV_REPALL_NL);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    csv_set_space_func(&parser_, [](unsigned char byte) { return byte == ' ' ? 1 : 0; });
    // The library's buffer grows in steps of this size, which by default is too small for a long cell.
    constexpr size_t kBufferStep = size_t{1} << 16U;
    csv_set_blk_size(&parser_, kBufferStep);
    sheet_.separator = separator;
  }
  SheetSplitter(const SheetSplitter&) = delete;
  SheetSplitter& operator=(const SheetSplitter&) = delete;
  ~SheetSplitter() { csv_free(&parser_); }

  /// Feeds the library a byte at a time, because it does not say where a cell is.
  Sheet split(std::string_view text, size_t start, size_t maxRows) {
    text_ = text;
    cellBegin_ = start;
    for (offset_ = start; offset_ < text.size() && sheet_.rows.size() < maxRows; ++offset_) {
      if (offset_ == cellBegin_) csv_set_quote(&parser_, beginsWithQuotedWord() ? '\0' : '"');
      if (csv_parse(&parser_, &text[offset_], 1, endCell, endRow, this) != 1) throw std::bad_alloc();
      sheet_.isTooLarge = cellCount_ + row_.cells.size() > kMaxTableCells;
      if (sheet_.isTooLarge) return std::move(sheet_);
    }
    csv_set_opts(&parser_, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
    sheet_.endsInsideQuote = csv_fini(&parser_, endCell, endRow, this) != 0;
    if (sheet_.endsInsideQuote) {
      row_.cells.push_back({"\"", static_cast<uint32_t>(cellBegin_), static_cast<uint32_t>(cellBegin_ + 1)});
      endRow(0, this);
    }
    return std::move(sheet_);
  }

 private:
  /// In `"Ace" pilot`, as programs that quote nothing write it, the quotes are text. The library would take the first
  /// for the start of a quoted cell, and read on through the rows below.
  bool beginsWithQuotedWord() const {
    const std::array<char, 3> ends = {sheet_.separator, '\r', '\n'};
    const size_t end = text_.find_first_of(std::string_view(ends.data(), ends.size()), offset_);
    const std::string_view cell = trimCell(text_.substr(offset_, end - offset_));
    if (!cell.starts_with('"') || std::ranges::count(cell, '"') % 2 != 0) return false;
    return !cell.ends_with('"') || (sheet_.separator == '\t' && !isWellQuoted(cell));
  }

  static void endCell(void* bytes, size_t size, void* context) {
    auto& self = *static_cast<SheetSplitter*>(context);
    std::string text = size == 0 ? std::string() : std::string(static_cast<const char*>(bytes), size);
    std::erase(text, '\r');
    self.row_.cells.push_back(
        {std::move(text), static_cast<uint32_t>(self.cellBegin_), static_cast<uint32_t>(self.offset_)});
    self.cellBegin_ = std::min(self.offset_ + 1, self.text_.size());
  }

  static void endRow(int ending, void* context) {
    auto& self = *static_cast<SheetSplitter*>(context);
    self.cellBegin_ = std::min(self.offset_ + 1, self.text_.size());
    if (ending == '\n' && self.offset_ > 0 && self.text_[self.offset_ - 1] == '\r') return;
    SheetRow row = std::exchange(self.row_, {});
    row.number = ++self.rowCount_;
    const auto isFilled = [](const Cell& cell) { return !cell.text.empty(); };
    if (std::none_of(row.cells.begin(), row.cells.end(), isFilled)) return;
    self.cellCount_ += row.cells.size();
    self.sheet_.rows.push_back(std::move(row));
  }

  csv_parser parser_{};
  std::string_view text_;
  size_t offset_ = 0;
  size_t cellBegin_ = 0;
  size_t rowCount_ = 0;
  size_t cellCount_ = 0;
  SheetRow row_;
  Sheet sheet_;
};

struct HeaderGuess {
  char separator = ',';
  size_t row = 0;
  /// Its known columns, then all its columns.
  std::pair<size_t, size_t> score = {0, 0};
};

}  // namespace

std::string_view SheetRow::textAt(size_t column) const {
  return column < cells.size() ? trimCell(cells[column].text) : std::string_view();
}

bool isWellQuoted(std::string_view written) {
  if (written.size() < 2 || !written.starts_with('"') || !written.ends_with('"')) return false;
  const std::string_view inside = written.substr(1, written.size() - 2);
  for (size_t quote = inside.find('"'); quote != std::string_view::npos; quote = inside.find('"', quote + 2)) {
    if (inside.substr(quote, 2) != "\"\"") return false;
  }
  return true;
}

Sheet readSheet(std::string_view text, const std::function<bool(std::string_view)>& isColumnName) {
  constexpr std::string_view kDeclaration = "sep=";
  std::string_view separators = ",;\t|";
  size_t start = 0;
  const size_t firstLineEnd = text.find_first_of("\r\n");
  if (text.starts_with(kDeclaration) && firstLineEnd == kDeclaration.size() + 1) {
    separators = text.substr(kDeclaration.size(), 1);
    start = firstLineEnd + 1;
  }

  HeaderGuess best;
  for (const char separator : separators) {
    const Sheet top = SheetSplitter(separator).split(text, start, kMaxTitleRows);
    for (size_t row = 0; row < top.rows.size(); ++row) {
      const std::vector<Cell>& cells = top.rows[row].cells;
      const auto known = static_cast<size_t>(
          std::count_if(cells.begin(), cells.end(), [&](const Cell& cell) { return isColumnName(cell.text); }));
      const HeaderGuess guess{separator, row, {known, cells.size()}};
      const bool isBetter = row == best.row ? guess.score > best.score : known > best.score.first;
      if (isBetter) best = guess;
    }
  }
  if (best.score.first == 0) return {};
  Sheet sheet = SheetSplitter(best.separator).split(text, start, std::numeric_limits<size_t>::max());
  sheet.rows.erase(sheet.rows.begin(), sheet.rows.begin() + static_cast<std::ptrdiff_t>(best.row));
  return sheet;
}

}  // namespace pbml::sema
