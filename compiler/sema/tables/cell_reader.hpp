#pragma once

#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/sema/bodies/body.hpp"
#include "compiler/sema/tables/cell_values.hpp"
#include "compiler/sema/tables/name_matcher.hpp"
#include "compiler/sema/tables/table_doubts.hpp"
#include "compiler/sema/tables/table_file.hpp"

namespace pbml::sema {

/// Turns the cells of one table into values of the language.
class CellReader {
 public:
  CellReader(Body& body, TableFile& table)
      : body_(body), model_(body.model()), table_(table), marks_(table.sheet().separator) {}

  bool canRead(TypeId type) const;
  /// An error node after a fault. The cell is not empty.
  const Node* read(const SheetRow& row, size_t column, TypeId type);
  /// A number, boolean, string or enum value that is all or part of the cell; `kNone` after a fault.
  ConstantId readItem(const SheetRow& row, size_t column, std::string_view text, TypeId type);
  /// Of the cells read so far.
  void warnOfDoubts();

 private:
  const Node* readList(const SheetRow& row, size_t column, TypeId type);
  const Node* readMap(const SheetRow& row, size_t column, TypeId type);
  ConstantId readPart(const SheetRow& row, size_t column, const CellItem& item, TypeId type);
  /// `kNone` if the text is no such value.
  ConstantId parse(std::string_view text, TypeId type);
  uint32_t findEnumValue(std::string_view text, TypeId type);
  void reportItem(const SheetRow& row, size_t column, std::string_view text, TypeId type);

  Body& body_;
  Model& model_;
  TableFile& table_;
  std::unordered_map<TypeId, NameMatcher> enums_;
  DecimalMarks marks_;
  /// The first item of each column that may be split wrongly.
  std::vector<Doubt> doubts_;
  std::set<size_t> doubtedColumns_;
};

}  // namespace pbml::sema
