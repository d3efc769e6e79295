#include "compiler/sema/tables/table_enum.hpp"

#include <string>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>
#include "compiler/sema/tables/cell_values.hpp"
#include "compiler/sema/tables/name_matcher.hpp"
#include "compiler/sema/tables/table_file.hpp"
#include "core/text/names.hpp"
#include "core/text/unicode.hpp"

namespace pbml::sema {
namespace {

/// The names in one column, which must differ by more than letter case, since tables and orders ignore that.
class NameColumn {
 public:
  NameColumn(Model& model, TableFile& table, const NameMatcher& headers, uint32_t wanted)
      : model_(model), table_(table) {
    const SheetRow& header = table.header();
    for (uint32_t column = 0; column < header.cells.size() && !table.hasEnoughFaults(); ++column) {
      if (headers.find(header.cells[column].text) != wanted) continue;
      if (exists()) table.fault(header, column, "an earlier column has the same name").advise("rename or remove one");
      column_ = column;
    }
  }

  bool exists() const { return column_ != kNone; }
  bool isEmptyIn(const SheetRow& row) const { return row.textAt(column_).empty(); }

  /// Nothing after a fault.
  std::optional<ast::Name> read(const SheetRow& row) {
    const std::string_view text = row.textAt(column_);
    std::string name = nameFromWords(text);
    if (name.empty()) {
      table_.fault(row, column_, (text.empty() ? "an empty cell" : quoteCell(text)) + " makes no name")
          .advise("begin it with a letter, or remove the row");
      return std::nullopt;
    }
    if (const auto [earlier, isNew] = rows_.try_emplace(foldCase(name), row.number); !isNew) {
      table_
          .fault(row, column_,
                 fmt::format("{} makes the same name as row {}, {}", quoteCell(text), earlier->second, quoteCell(name)))
          .advise("let them differ in their letters or digits");
      return std::nullopt;
    }
    return ast::Name{model_.keep(std::move(name)), table_.spanOf(row, column_)};
  }

 private:
  Model& model_;
  TableFile& table_;
  uint32_t column_ = kNone;
  std::unordered_map<std::string, size_t> rows_;
};

}  // namespace

std::optional<std::vector<ast::Enumerator>> readEnumTable(Model& model, WorldFiles& files, const ast::Name& name,
                                                          const ast::TablePath& path) {
  enum : uint32_t { kValues, kFormerNames };
  NameMatcher headers;
  headers.add(std::string(name.text), kValues);
  headers.add("was", kFormerNames);
  std::optional<TableFile> table = TableFile::open(
      model, files, {path.path, path.span}, [&](std::string_view cell) { return headers.find(cell) == kValues; });
  if (!table) return std::nullopt;
  const std::vector<SheetRow>& rows = table->sheet().rows;
  if (rows.size() < 2) {
    model
        .report(Code::BadTable, path.span, "{} has no {} headed `{}`", path.path,
                rows.empty() ? "column" : "values in the column", name.text)
        .advise("list the enum's values below a header with its name");
    return std::nullopt;
  }

  NameColumn names(model, *table, headers, kValues);
  NameColumn formerNames(model, *table, headers, kFormerNames);
  std::vector<ast::Enumerator> values;
  for (auto row = rows.begin() + 1; row != rows.end() && !table->hasEnoughFaults(); ++row) {
    const std::optional<ast::Name> value = table->fitsHeader(*row) ? names.read(*row) : std::nullopt;
    if (value) values.push_back({*value, formerNames.isEmptyIn(*row) ? std::nullopt : formerNames.read(*row), {}});
  }
  if (table->hasFaults()) return std::nullopt;
  table->warnOfDoubts();
  return values;
}

}  // namespace pbml::sema
