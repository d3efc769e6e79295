#include "compiler/sema/tables/table_doubts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>
#include "compiler/sema/tables/cell_values.hpp"
#include "core/text/unicode.hpp"

namespace pbml::sema {
namespace {

bool namesATotal(std::string_view text) {
  constexpr auto kWords =
      std::to_array<std::string_view>({"total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "totaal"});
  return std::ranges::find(kWords, foldCase(text.substr(0, text.find(':')))) != kWords.end();
}

std::optional<Doubt> doubtAboutLastRow(const Sheet& sheet) {
  if (sheet.rows.size() < 3) return std::nullopt;
  const SheetRow& last = sheet.rows.back();
  const auto first = std::ranges::find_if(last.cells, [](const Cell& cell) { return !cell.text.empty(); });
  if (namesATotal(first->text)) {
    return Doubt{&last, static_cast<size_t>(first - last.cells.begin()), "this total is read as one more row",
                 "remove it; if it is a row, move it up"};
  }
  if (last.cells.size() == 1 &&
      std::all_of(sheet.rows.begin(), sheet.rows.end() - 1, [](const SheetRow& row) { return row.cells.size() > 1; })) {
    return Doubt{&last, 0, "this line has no separator, but is read as one more row",
                 "remove it; if it is a row, end it with the separator"};
  }
  return std::nullopt;
}

std::optional<Doubt> doubtAboutEncoding(const Sheet& sheet, size_t firstFallback) {
  // If the first such byte is in a title above the header, the first cell that is not ASCII stands for it.
  for (const SheetRow& row : sheet.rows) {
    const auto cell = std::ranges::find_if(row.cells, [&](const Cell& each) {
      return each.end > firstFallback &&
             std::ranges::any_of(each.text, [](char byte) { return static_cast<unsigned char>(byte) >= 0x80; });
    });
    if (cell == row.cells.end()) continue;
    return Doubt{&row, static_cast<size_t>(cell - row.cells.begin()),
                 fmt::format("the file is not UTF-8, and in Windows-1252 this reads {}", quoteCell(cell->text)),
                 "save it as \"CSV UTF-8\", since its bytes do not tell which code page it has"};
  }
  return std::nullopt;
}

/// Whether the row's text has several lines, each with the separators of a whole row.
bool looksLikeRows(const Sheet& sheet, std::string_view row) {
  const auto separators = static_cast<std::ptrdiff_t>(sheet.rows.front().cells.size()) - 1;
  if (row.find_first_of("\r\n") == std::string_view::npos) return false;
  while (!row.empty()) {
    const std::string_view line = row.substr(0, row.find_first_of("\r\n"));
    if (!line.empty() && std::ranges::count(line, sheet.separator) != separators) return false;
    row.remove_prefix(std::min(line.size() + 1, row.size()));
  }
  return true;
}

std::optional<Doubt> doubtAboutQuotes(const Sheet& sheet, std::string_view text) {
  const auto between = [&](const Cell& first, const Cell& last) {
    return text.substr(first.begin, last.end - first.begin);
  };
  for (const SheetRow& row : sheet.rows) {
    const bool swallowsRows = looksLikeRows(sheet, between(row.cells.front(), row.cells.back()));
    for (size_t column = 0; column < row.cells.size(); ++column) {
      const Cell& cell = row.cells[column];
      const std::string_view written = trimCell(between(cell, cell));
      const bool isQuoted = written.starts_with('"') && written != cell.text;
      if (swallowsRows ? cell.text.find('\n') != std::string::npos : isQuoted && !isWellQuoted(written)) {
        return Doubt{&row, column, fmt::format("from its first quote on, {} is read as one cell", quoteCell(written)),
                     "put quotes round a cell that holds a quote, and double each quote inside it"};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Doubt> doubtsAbout(const Sheet& sheet, std::string_view text, std::optional<size_t> firstFallback) {
  std::vector<Doubt> doubts;
  for (const std::optional<Doubt>& doubt : {firstFallback ? doubtAboutEncoding(sheet, *firstFallback) : std::nullopt,
                                            doubtAboutQuotes(sheet, text), doubtAboutLastRow(sheet)}) {
    if (doubt) doubts.push_back(*doubt);
  }
  return doubts;
}

void DecimalMarks::note(const SheetRow& row, size_t column, std::string_view number) {
  const size_t mark = number.find_first_of(".,");
  if (mark == std::string_view::npos || mark + 1 == number.size()) return;
  const auto keepFirst = [&](Sighting& sighting) {
    if (sighting.row == nullptr) sighting = {&row, std::string(number)};
  };
  Column& seen = columns_[column];
  keepFirst(number[mark] == '.' ? seen.point : seen.comma);
  if (mayGroupThousands(number)) {
    keepFirst(seen.grouped);
  } else if (certain_.find(number[mark]) == std::string::npos) {
    certain_ += number[mark];
  }
}

std::vector<Doubt> DecimalMarks::doubts() const {
  // Programs part cells by commas only where the decimal mark is a point.
  const std::string_view certain = certain_.empty() && separator_ == ',' ? "." : std::string_view(certain_);
  std::vector<Doubt> doubts;
  for (const auto& [column, seen] : columns_) {
    if (seen.point.row != nullptr && seen.comma.row != nullptr) {
      doubts.push_back(
          {seen.point.row, column,
           fmt::format("the point in {} is read as a decimal mark, though other cells have a decimal comma",
                       quoteCell(seen.point.number)),
           "use one decimal mark, and no thousands separator"});
    } else if (seen.grouped.row != nullptr) {
      const std::string& number = seen.grouped.number;
      const size_t mark = number.find_first_of(".,");
      if (certain == number.substr(mark, 1)) continue;
      doubts.push_back({seen.grouped.row, column,
                        fmt::format("`{}` is read as a fraction, but its mark may part thousands", number),
                        fmt::format("write `{}` for the whole number, or `{}0` for the fraction",
                                    std::string(number).erase(mark, 1), number)});
    }
  }
  return doubts;
}

}  // namespace pbml::sema
