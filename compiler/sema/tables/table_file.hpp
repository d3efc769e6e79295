#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/input/world_files.hpp"
#include "compiler/sema/model/model.hpp"
#include "compiler/sema/tables/sheet.hpp"

namespace pbml::sema {

/// A table of the world, split into cells, and the means to report on them. Each diagnostic stands where the code names
/// the file, which is what an editor shows, and has a note at the cell.
class TableFile {
 public:
  /// Gives nothing after reporting why the file cannot be read or split. A sheet without a header is the caller's to
  /// report.
  static std::optional<TableFile> open(Model& model, WorldFiles& files, const ast::Name& path,
                                       const std::function<bool(std::string_view)>& isColumnName);

  const ast::Name& path() const { return path_; }
  const Sheet& sheet() const { return sheet_; }
  const SheetRow& header() const { return sheet_.rows.front(); }
  /// Not valid for a cell past the end of its row.
  Span spanOf(const SheetRow& row, size_t column) const;

  /// Reports `bad-table`.
  Remarks fault(const SheetRow& row, size_t column, std::string_view problem);
  /// Reports `doubtful-cell`.
  Remarks doubt(const SheetRow& row, size_t column, std::string_view problem);
  bool hasFaults() const { return faults_ > 0; }
  /// Whether more would say nothing new.
  bool hasEnoughFaults() const;

  /// Reports a row that has more cells than the header.
  bool fitsHeader(const SheetRow& row);
  /// Reports a table too large for a row of that many values.
  bool fitsLimit(size_t valuesInRow);
  /// Warns of what may be misread whatever the columns mean: the encoding, quotes and a footer.
  void warnOfDoubts();

 private:
  TableFile(Model& model, const ast::Name& path) : model_(&model), path_(path) {}

  bool load(WorldFiles& files);
  Remarks reportCell(Code code, const SheetRow& row, size_t column, std::string_view problem);

  Model* model_;
  ast::Name path_;
  FileId file_ = kNoFile;
  std::optional<size_t> firstFallback_;
  Sheet sheet_;
  size_t faults_ = 0;
};

}  // namespace pbml::sema
