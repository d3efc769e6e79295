#include "compiler/sema/tables/table_rows.hpp"

#include <algorithm>
#include <bit>
#include <string>
#include <unordered_map>
#include <utility>

#include "compiler/sema/bodies/body.hpp"
#include "compiler/sema/model/type_rules.hpp"
#include "compiler/sema/tables/cell_values.hpp"
#include "compiler/sema/tables/name_matcher.hpp"
#include "compiler/sema/tables/sheet.hpp"
#include "compiler/sema/tables/table_doubts.hpp"
#include "core/library/natives.hpp"
#include "core/text/decode.hpp"
#include "core/text/nearest_name.hpp"
#include "core/text/terminal_text.hpp"

namespace pbml::sema {
namespace {

/// After this many faults in one table, the rest would say nothing new.
constexpr size_t kMaxTableFaults = 20;

/// Builds the routine that pushes a table's rows one by one.
class TableBuilder {
 public:
  TableBuilder(Body& body, const ast::Name& path, TypeId rowType)
      : body_(body),
        model_(body.model()),
        path_(path),
        rowType_(rowType),
        row_(model_.program.structs[typeInfo(model_, rowType).declaration]),
        columns_(row_.fields.size(), kNone) {
    for (uint32_t field = 0; field < row_.fields.size(); ++field) fieldNames_.add(row_.fields[field].name, field);
  }

  /// Null after a fault.
  const Node* build(FileId file) {
    file_ = file;
    sheet_ = readSheet(model_.program.sources[file].text(),
                       [&](std::string_view name) { return fieldNames_.find(name) != kNone; });
    if (!matchHeader()) return nullptr;
    const Span span = path_.span;
    const uint32_t rows = body_.temporary(body_.routine().result);
    const Operands push{static_cast<uint32_t>(Native::listPush), model_.intern.place({rows, {}})};
    NodeList steps = {body_.store(rows, body_.zero(body_.routine().result, span), span)};
    for (size_t index = 1; index < sheet_.rows.size() && faults_ < kMaxTableFaults; ++index) {
      steps.push_back(body_.operation(Opcode::CallMutator, kVoidType, span, {buildRow(sheet_.rows[index])}, push));
    }
    if (faults_ > 0) return nullptr;
    warnOfDoubts();
    return body_.after(std::move(steps),
                       body_.operation(Opcode::ReturnValue, kVoidType, span, {body_.load(rows, span)}));
  }

 private:
  Remarks fault(const SheetRow& row, size_t column, const std::string& problem) {
    ++faults_;
    return reportCell(Code::BadTable, row, column, problem);
  }

  /// Reports at the `table` call, which is what an editor shows, with a note at the cell.
  Remarks reportCell(Code code, const SheetRow& row, size_t column, const std::string& problem) {
    const std::vector<Cell>& header = sheet_.rows.front().cells;
    const std::string title = column < header.size() ? fmt::format(" (`{}`)", quote(header[column].text)) : "";
    return model_
        .report(code, path_.span, "{}, row {}, column {}{}: {}", path_.text, row.number, column + 1, title, problem)
        .note({file_, row.cells[column].begin, row.cells[column].end}, "the cell is here");
  }

  static std::string quote(std::string_view text) {
    constexpr size_t kLongest = 40;
    return abbreviate(text, kLongest);
  }

  bool matchHeader() {
    if (sheet_.rows.empty()) {
      model_
          .report(Code::BadTable, path_.span, "{} has no header row that names a field of `{}`", path_.text, row_.name)
          .advise("begin it with the fields' names{}",
                  row_.fields.empty() ? "" : ", such as `" + row_.fields[0].name + "`");
      return false;
    }
    if (sheet_.isTooLarge || (sheet_.rows.size() - 1) * row_.fields.size() > kMaxTableCells) {
      model_.report(Code::Limit, path_.span, "{} has or fills more than {} cells", path_.text, kMaxTableCells)
          .advise("remove the columns that are not needed, or split it");
      return false;
    }
    if (sheet_.endsInsideQuote) {
      fault(sheet_.rows.back(), sheet_.rows.back().cells.size() - 1, "a quote is never closed")
          .advise("end the cell with `\"`, and double any quote inside it");
      return false;
    }
    const SheetRow& header = sheet_.rows.front();
    for (uint32_t column = 0; column < header.cells.size() && faults_ < kMaxTableFaults; ++column) {
      const uint32_t field = fieldNames_.find(header.cells[column].text);
      if (field == kNone) continue;
      if (columns_[field] != kNone)
        fault(header, column, "an earlier column has the same name").advise("rename or remove one");
      if (!fitsCell(row_.fields[field].type)) {
        fault(header, column, fmt::format("a cell cannot hold a `{}`", typeName(model_, row_.fields[field].type)))
            .advise("use numbers, booleans, strings, enums or lists of those");
      }
      columns_[field] = column;
    }
    if (faults_ == 0) warnOfMisspeltColumns(header);
    return faults_ == 0;
  }

  bool fitsCell(TypeId type) const {
    if (kindOf(model_, type) == TypeKind::List) type = typeInfo(model_, type).element;
    return isOrdered(model_, type) || type == kBooleanType;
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
          .report(Code::Unused, path_.span, "the column `{}` of {} is ignored, and no column fills `{}`",
                  quote(cell.text), path_.text, *nearest)
          .note({file_, cell.begin, cell.end}, "the column is here")
          .advise("if they are the same, spell them alike");
    }
  }

  void warnOfDoubts() {
    std::vector<size_t> floatColumns;
    std::vector<size_t> listColumns;
    for (size_t field = 0; field < columns_.size(); ++field) {
      const Type type = typeInfo(model_, row_.fields[field].type);
      if (columns_[field] == kNone) continue;
      if (type.kind == TypeKind::Float) floatColumns.push_back(columns_[field]);
      if (type.kind == TypeKind::List && type.element == kStringType) listColumns.push_back(columns_[field]);
    }
    for (const Doubt& doubt : doubtsAbout(sheet_, floatColumns, listColumns)) {
      reportCell(Code::DoubtfulCell, *doubt.row, doubt.column, doubt.problem).advise("{}", doubt.advice);
    }
  }

  const Node* buildRow(const SheetRow& row) {
    const size_t width = sheet_.rows.front().cells.size();
    for (size_t column = width; column < row.cells.size(); ++column) {
      if (row.cells[column].text.empty()) continue;
      fault(row, column, "the row has more cells than the header")
          .advise("put quotes round a cell that holds the separator");
      return body_.error(path_.span);
    }
    NodeList values;
    for (size_t index = 0; index < row_.fields.size(); ++index) {
      const StructField& field = row_.fields[index];
      const uint32_t column = columns_[index];
      if (column < row.cells.size() && !trimCell(row.cells[column].text).empty()) {
        values.push_back(buildCell(row, column, field.type));
      } else {
        values.push_back(body_.constant(model_.intern.defaultOf(field), path_.span));
      }
    }
    return body_.operation(Opcode::MakeStruct, rowType_, path_.span, std::move(values),
                           {rowType_, static_cast<uint32_t>(row_.fields.size())});
  }

  const Node* buildCell(const SheetRow& row, size_t column, TypeId type) {
    const std::string_view text = trimCell(row.cells[column].text);
    const Type described = typeInfo(model_, type);
    const bool isList = described.kind == TypeKind::List;
    const TypeId itemType = isList ? described.element : type;
    NodeList items;
    for (const std::string_view item : isList ? splitCell(text) : std::vector{text}) {
      items.push_back(buildValue(item, itemType));
      if (items.back() != nullptr) continue;
      reportValue(row, column, item, itemType);
      return body_.error(path_.span);
    }
    const auto count = static_cast<uint32_t>(items.size());
    return isList ? body_.operation(Opcode::MakeList, type, path_.span, std::move(items), {type, count})
                  : items.front();
  }

  /// Null if the text is no such value.
  const Node* buildValue(std::string_view text, TypeId type) {
    if (type == kStringType) return body_.text(text, path_.span);
    if (type == kErrorType) return body_.error(path_.span);
    std::optional<int64_t> bits;
    if (type == kIntType) {
      bits = parseIntCell(text);
    } else if (type == kBooleanType) {
      bits = parseBooleanCell(text);
    } else if (type == kFloatType) {
      if (const auto value = parseFloatCell(text, sheet_.separator)) bits = std::bit_cast<int64_t>(*value);
    } else if (const uint32_t ordinal = enumNames(type).find(text); ordinal != kNone) {
      bits = ordinal;
    }
    return bits ? body_.scalar(type, *bits, path_.span) : nullptr;
  }

  const std::vector<std::string>& enumValues(TypeId type) const {
    return model_.program.enums[typeInfo(model_, type).declaration].values;
  }

  const NameMatcher& enumNames(TypeId type) {
    const auto [entry, isNew] = enums_.try_emplace(type);
    for (uint32_t ordinal = 0; isNew && ordinal < enumValues(type).size(); ++ordinal)
      entry->second.add(enumValues(type)[ordinal], ordinal);
    return entry->second;
  }

  void reportValue(const SheetRow& row, size_t column, std::string_view text, TypeId type) {
    Remarks remarks = fault(row, column, fmt::format("`{}` is no `{}`", quote(text), typeName(model_, type)));
    if (isNumber(type)) {
      remarks.advise("write a plain {}number, without units or thousands separators", type == kIntType ? "whole " : "");
    } else if (type == kBooleanType) {
      remarks.advise("write `true` or `false`, or `yes` or `no`");
    } else if (const auto nearest = nearestName(text, enumValues(type))) {
      remarks.advise("did you mean `{}`?", *nearest);
    } else {
      remarks.advise("write the name of one of the enum's values");
    }
  }

  Body& body_;
  Model& model_;
  ast::Name path_;
  TypeId rowType_;
  const Struct& row_;
  /// For each field, its column or `kNone`.
  std::vector<uint32_t> columns_;
  NameMatcher fieldNames_;
  std::unordered_map<TypeId, NameMatcher> enums_;
  FileId file_ = kNoFile;
  Sheet sheet_;
  size_t faults_ = 0;
};

/// Adds the table's text to the sources, so that messages can point into it. Gives `kNoFile` after a failure.
FileId loadTableText(Model& model, WorldFiles& files, const ast::Name& path) {
  const auto refuse = [&](std::string_view problem) { return model.report(Code::BadTable, path.span, "{}", problem); };
  try {
    const std::string& bytes = files.table(path.text);
    DecodedText decoded = decodeText(bytes, Fallback::Windows1252);
    const bool isWorkbook = bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0");
    if (isWorkbook || decoded.fault) {
      refuse(fmt::format("{}: {}", path.text,
                         isWorkbook ? "this is not text, but a whole workbook" : decoded.fault->message))
          .advise("export the sheet as CSV");
      return kNoFile;
    }
    auto& sources = model.program.sources.files;
    sources.push_back(std::make_shared<SourceFile>(std::string(path.text), std::move(decoded.text)));
    return static_cast<FileId>(sources.size() - 1);
  } catch (const FileError& error) {
    refuse(error.what());
    return kNoFile;
  }
}

}  // namespace

ConstantId readTable(Model& model, WorldFiles& files, const ast::Name& path, TypeId list) {
  const auto [known, isNew] = model.tables.try_emplace({path.text, list}, kNone);
  const FileId file = isNew ? loadTableText(model, files, path) : kNoFile;
  if (file == kNoFile) return known->second;
  const ConstantId constant = model.addInitializer(fmt::format("table {}", path.text), path.span, {}, list, nullptr);
  Routine& routine = model.routines.back();
  Body body(model, routine, files);
  routine.tree = TableBuilder(body, path, typeInfo(model, list).element).build(file);
  if (routine.tree != nullptr) known->second = constant;
  return known->second;
}

}  // namespace pbml::sema
