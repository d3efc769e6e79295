#include "compiler/sema/tables/table_file.hpp"

#include <memory>
#include <utility>

#include <fmt/format.h>
#include "compiler/sema/tables/cell_values.hpp"
#include "compiler/sema/tables/table_doubts.hpp"
#include "core/text/decode.hpp"

namespace pbml::sema {

std::optional<TableFile> TableFile::open(Model& model, WorldFiles& files, const ast::Name& path,
                                         const std::function<bool(std::string_view)>& isColumnName) {
  TableFile table(model, path);
  if (!table.load(files)) return std::nullopt;
  table.sheet_ = readSheet(model.program.sources[table.file_].text(), isColumnName);
  if (table.sheet_.rows.empty()) return table;
  if (!table.fitsLimit(1)) return std::nullopt;
  if (table.sheet_.endsInsideQuote) {
    const SheetRow& last = table.sheet_.rows.back();
    table.fault(last, last.cells.size() - 1, "a quote is never closed")
        .advise("end the cell with `\"`, and double any quote inside it");
    return std::nullopt;
  }
  return table;
}

/// Adds the table's text to the sources, so that messages can point into it.
bool TableFile::load(WorldFiles& files) {
  const auto refuse = [&](std::string_view problem) {
    return model_->report(Code::BadTable, path_.span, "{}", problem);
  };
  try {
    const std::string& bytes = files.table(path_.text);
    DecodedText decoded = decodeText(bytes, Fallback::Windows1252);
    const bool isWorkbook = bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0");
    if (isWorkbook || decoded.fault) {
      refuse(fmt::format("{}: {}", path_.text,
                         isWorkbook ? "this is not text, but a whole workbook" : decoded.fault->message))
          .advise("export the sheet as CSV");
      return false;
    }
    auto& sources = model_->program.sources.files;
    file_ = static_cast<FileId>(sources.size());
    firstFallback_ = decoded.firstFallback;
    sources.push_back(std::make_shared<SourceFile>(std::string(path_.text), std::move(decoded.text)));
    return true;
  } catch (const FileError& error) {
    refuse(error.what());
    return false;
  }
}

Span TableFile::spanOf(const SheetRow& row, size_t column) const {
  return column < row.cells.size() ? Span{file_, row.cells[column].begin, row.cells[column].end} : Span{};
}

Remarks TableFile::fault(const SheetRow& row, size_t column, std::string_view problem) {
  ++faults_;
  return reportCell(Code::BadTable, row, column, problem);
}

Remarks TableFile::doubt(const SheetRow& row, size_t column, std::string_view problem) {
  return reportCell(Code::DoubtfulCell, row, column, problem);
}

bool TableFile::hasEnoughFaults() const {
  constexpr size_t kMostFaults = 20;
  return faults_ >= kMostFaults;
}

Remarks TableFile::reportCell(Code code, const SheetRow& row, size_t column, std::string_view problem) {
  const std::vector<Cell>& titles = header().cells;
  const std::string title = column < titles.size() ? fmt::format(" ({})", quoteCell(titles[column].text)) : "";
  return model_
      ->report(code, path_.span, "{}, row {}, column {}{}: {}", path_.text, row.number, column + 1, title, problem)
      .note(spanOf(row, column), "the cell is here");
}

bool TableFile::fitsHeader(const SheetRow& row) {
  for (size_t column = header().cells.size(); column < row.cells.size(); ++column) {
    if (row.cells[column].text.empty()) continue;
    fault(row, column, "the row has more cells than the header")
        .advise("put quotes round a cell that holds the separator");
    return false;
  }
  return true;
}

bool TableFile::fitsLimit(size_t valuesInRow) {
  if (!sheet_.isTooLarge && (sheet_.rows.size() - 1) * valuesInRow <= kMaxTableCells) return true;
  model_->report(Code::Limit, path_.span, "{} has or fills more than {} cells", path_.text, kMaxTableCells)
      .advise("remove the columns that are not needed, or split it");
  return false;
}

void TableFile::warnOfDoubts() {
  for (const Doubt& found : doubtsAbout(sheet_, model_->program.sources[file_].text(), firstFallback_))
    doubt(*found.row, found.column, found.problem).advise("{}", found.advice);
}

}  // namespace pbml::sema
