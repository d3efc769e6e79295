#include "compiler/sema/tables/table_rows.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>
#include "compiler/sema/bodies/body.hpp"
#include "compiler/sema/model/type_rules.hpp"
#include "compiler/sema/tables/cell_reader.hpp"
#include "compiler/sema/tables/cell_values.hpp"
#include "compiler/sema/tables/name_matcher.hpp"
#include "compiler/sema/tables/table_file.hpp"
#include "core/library/natives.hpp"
#include "core/text/nearest_name.hpp"

namespace pbml::sema {
namespace {

/// Builds the routine that adds a table's rows to a list or a map, one by one.
class TableBuilder {
 public:
  TableBuilder(Body& body, TableFile& table, const NameMatcher& fieldNames)
      : body_(body),
        model_(body.model()),
        table_(table),
        cells_(body, table),
        path_(table.path()),
        result_(typeInfo(model_, body.routine().result)),
        row_(model_.program.structs[typeInfo(model_, result_.element).declaration]),
        fieldNames_(fieldNames),
        columns_(row_.fields.size(), kNone) {}

  /// Null after a fault.
  const Node* build() {
    if (!matchHeader()) return nullptr;
    const Span span = path_.span;
    const uint32_t rows = body_.temporary(body_.routine().result);
    NodeList steps = {body_.store(rows, body_.zero(body_.routine().result, span), span)};
    const std::vector<SheetRow>& sheet = table_.sheet().rows;
    for (size_t index = 1; index < sheet.size() && !table_.hasEnoughFaults(); ++index) {
      if (!table_.fitsHeader(sheet[index])) continue;
      steps.push_back(result_.kind == TypeKind::Map ? insertRow(rows, sheet[index]) : pushRow(rows, sheet[index]));
    }
    if (table_.hasFaults()) return nullptr;
    cells_.warnOfDoubts();
    table_.warnOfDoubts();
    return body_.after(std::move(steps),
                       body_.operation(Opcode::ReturnValue, kVoidType, span, {body_.load(rows, span)}));
  }

 private:
  bool matchHeader() {
    if (table_.sheet().rows.empty()) {
      model_
          .report(Code::BadTable, path_.span, "{} has no header row that names a field of `{}`", path_.text, row_.name)
          .advise("begin it with the fields' names{}",
                  row_.fields.empty() ? "" : ", such as `" + row_.fields[0].name + "`");
      return false;
    }
    if (!table_.fitsLimit(row_.fields.size())) return false;
    const SheetRow& header = table_.header();
    for (uint32_t column = 0; column < header.cells.size() && !table_.hasEnoughFaults(); ++column) {
      const uint32_t field = fieldNames_.find(header.cells[column].text);
      if (field == kNone) continue;
      if (columns_[field] != kNone)
        table_.fault(header, column, "an earlier column has the same name").advise("rename or remove one");
      if (const TypeId type = row_.fields[field].type; !cells_.canRead(type)) {
        table_.fault(header, column, fmt::format("a cell cannot hold a `{}`", typeName(model_, type)))
            .advise("use numbers, booleans, strings, enums, or lists or maps of those");
      }
      columns_[field] = column;
    }
    if (table_.hasFaults()) return false;
    warnOfMisspeltColumns(header);
    if (result_.kind != TypeKind::Map || columns_.front() != kNone) return true;
    model_
        .report(Code::BadTable, path_.span, "{} has no column `{}` for the map's keys", path_.text, row_.fields[0].name)
        .advise("add it, or make the keys the first field of `{}`", row_.name);
    return false;
  }

  void warnOfMisspeltColumns(const SheetRow& header) {
    std::vector<std::string_view> missing;
    for (size_t field = 0; field < columns_.size(); ++field) {
      if (columns_[field] == kNone) missing.emplace_back(row_.fields[field].name);
    }
    constexpr size_t kMostColumnsSearched = 256;
    for (size_t column = 0; column < std::min(header.cells.size(), kMostColumnsSearched); ++column) {
      const Cell& cell = header.cells[column];
      if (cell.text.empty() || fieldNames_.find(cell.text) != kNone) continue;
      // A header may add a unit in brackets.
      const std::string_view name = trimCell(std::string_view(cell.text).substr(0, cell.text.find_first_of("([")));
      const uint32_t field = fieldNames_.find(name);
      const auto nearest =
          field != kNone && columns_[field] == kNone ? row_.fields[field].name : nearestName(name, missing);
      if (!nearest) continue;
      model_
          .report(Code::Unused, path_.span, "the column {} of {} is ignored, and no column fills `{}`",
                  quoteCell(cell.text), path_.text, *nearest)
          .note(table_.spanOf(header, column), "the column is here")
          .advise("if they are the same, spell them alike");
    }
  }

  const Node* pushRow(uint32_t list, const SheetRow& row) {
    const Operands push{static_cast<uint32_t>(Native::listPush), model_.intern.place({list, {}})};
    return body_.operation(Opcode::CallMutator, kVoidType, path_.span, {buildRow(row)}, push);
  }

  const Node* insertRow(uint32_t map, const SheetRow& row) {
    const uint32_t column = columns_.front();
    const std::string_view text = row.textAt(column);
    if (text.empty()) {
      table_.fault(row, column, "the row has no key").advise("fill in the cell, or remove the row");
      return body_.error(path_.span);
    }
    const ConstantId key = cells_.readItem(row, column, text, result_.key);
    if (key == kNone) return body_.error(path_.span);
    if (const auto [earlier, isNew] = rowsByKey_.try_emplace(key, &row); !isNew) {
      table_.fault(row, column, fmt::format("{} is the key of row {} too", quoteCell(text), earlier->second->number))
          .advise("give each row its own key, or read the table into a list");
    }
    return body_.operation(Opcode::StorePart, kVoidType, path_.span, {body_.constant(key, path_.span), buildRow(row)},
                           {model_.intern.place({map, {kNone}})});
  }

  const Node* buildRow(const SheetRow& row) {
    NodeList values;
    for (size_t index = 0; index < row_.fields.size(); ++index) {
      const StructField& field = row_.fields[index];
      values.push_back(row.textAt(columns_[index]).empty() ? body_.constant(model_.intern.defaultOf(field), path_.span)
                                                           : cells_.read(row, columns_[index], field.type));
    }
    return body_.operation(Opcode::MakeStruct, result_.element, path_.span, std::move(values),
                           {result_.element, static_cast<uint32_t>(row_.fields.size())});
  }

  Body& body_;
  Model& model_;
  TableFile& table_;
  CellReader cells_;
  ast::Name path_;
  Type result_;
  const Struct& row_;
  const NameMatcher& fieldNames_;
  /// For each field, its column or `kNone`.
  std::vector<uint32_t> columns_;
  std::unordered_map<ConstantId, const SheetRow*> rowsByKey_;
};

}  // namespace

ConstantId readTable(Model& model, WorldFiles& files, const ast::Name& path, TypeId type) {
  const auto [known, isNew] = model.tables.try_emplace({path.text, type}, kNone);
  if (!isNew) return known->second;
  const Struct& row = model.program.structs[typeInfo(model, typeInfo(model, type).element).declaration];
  NameMatcher fieldNames;
  for (uint32_t field = 0; field < row.fields.size(); ++field) fieldNames.add(row.fields[field].name, field);
  std::optional<TableFile> table =
      TableFile::open(model, files, path, [&](std::string_view name) { return fieldNames.find(name) != kNone; });
  if (!table) return kNone;
  const ConstantId constant = model.addInitializer(fmt::format("table {}", path.text), path.span, {}, type, nullptr);
  Routine& routine = model.routines.back();
  Body body(model, routine, files);
  routine.tree = TableBuilder(body, *table, fieldNames).build();
  if (routine.tree != nullptr) known->second = constant;
  return known->second;
}

}  // namespace pbml::sema
