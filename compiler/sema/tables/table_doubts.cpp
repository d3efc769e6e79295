#include "compiler/sema/tables/table_doubts.hpp"

#include <algorithm>
#include <array>
#include <optional>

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

/// Null if the column has no such cell below its header.
template <typename Predicate>
const SheetRow* firstRowWhere(const Sheet& sheet, size_t column, Predicate holds) {
  const auto found = std::find_if(sheet.rows.begin() + 1, sheet.rows.end(), [&](const SheetRow& row) {
    return column < row.cells.size() && holds(trimCell(row.cells[column].text));
  });
  return found == sheet.rows.end() ? nullptr : &*found;
}

}  // namespace

std::vector<Doubt> doubtsAbout(const Sheet& sheet, std::span<const size_t> floatColumns,
                               std::span<const size_t> listColumns) {
  const auto has = [](std::string_view part) {
    return [part](std::string_view text) { return text.find(part) != std::string_view::npos; };
  };
  std::vector<Doubt> doubts;
  for (const size_t column : floatColumns) {
    const SheetRow* pointed = firstRowWhere(sheet, column, has("."));
    if (pointed == nullptr || firstRowWhere(sheet, column, has(",")) == nullptr) continue;
    doubts.push_back({pointed, column, "the point is read as a decimal mark, though other cells have a decimal comma",
                      "use one decimal mark, and no thousands separator"});
  }
  for (const size_t column : listColumns) {
    const SheetRow* row =
        firstRowWhere(sheet, column, [&](std::string_view text) { return has(",")(text) || has(";")(text); });
    if (row != nullptr)
      doubts.push_back(
          {row, column, "the comma or semicolon is read as part of an item", "part the items by spaces alone"});
  }
  if (std::optional<Doubt> doubt = doubtAboutLastRow(sheet)) doubts.push_back(std::move(*doubt));
  return doubts;
}

}  // namespace pbml::sema
