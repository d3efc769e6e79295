#include "vm/link/layout.hpp"

namespace pbml::vm {

Layout::Layout(const Program& program) : classes_(program.classes.size()) {
  const auto classBits = static_cast<int>(std::bit_width(program.classes.size() - 1));
  idShift_ = kRowBits + classBits;
  classMask_ = (1U << classBits) - 1;
  for (ClassId type = 0; type < classes_.size(); ++type) {
    ClassLayout& layout = classes_[type];
    layout.firstField = static_cast<ColumnId>(columns_.size());
    for (const Field& field : program.classes[type].fields) {
      const auto column = static_cast<ColumnId>(columns_.size());
      layout.columns.push_back(column);
      columns_.push_back({type, column - layout.firstField, field.type, program.types[field.type].onHeap()});
    }
    layout.self = addColumn(type);
    layout.effectiveOwner = addColumn(type);
    layout.children = addColumn(type, true);
  }
}

ColumnId Layout::addColumn(ClassId owner, bool list) {
  const auto column = static_cast<ColumnId>(columns_.size());
  classes_[owner].columns.push_back(column);
  columns_.push_back({owner, kNone, kNone, list});
  return column;
}

}  // namespace pbml::vm
