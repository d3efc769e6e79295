#include "vm/world/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include <span>
#include "core/debug/assert.hpp"
#include "vm/value/blocks.hpp"

namespace pbml::vm {

Columns::Columns(const Linked& linked)
    : linked_(linked),
      slots_(linked.layout.columns().size()),
      capacities_(slots_.size()),
      sizes_(linked.program.classes.size()) {}

Columns& Columns::operator=(const Columns& other) {
  PBML_ASSERT(&linked_ == &other.linked_, "Columns are copied only between games of one image.");
  if (this == &other) return *this;
  for (ClassId type = 0; type < sizes_.size(); ++type) {
    clear(type);
    if (other.rowCount(type) != 0) copyRows(type, other);
  }
  return *this;
}

Columns::~Columns() {
  for (ClassId type = 0; type < sizes_.size(); ++type) clear(type);
  for (ColumnId column = 0; column < slots_.size(); ++column) {
    if (slots_[column] != nullptr) memory::freeBlock(slots_[column], capacities_[column] * sizeof(Slot));
  }
}

uint32_t Columns::addRow(ClassId type) {
  Size& size = sizes_[type];
  if (size.rows == kRowLimit) {
    throw Fault(Code::Limit, fmt::format("there cannot be more than {} objects of class `{}` at once", kRowLimit,
                                         linked_.program.classes[type].name));
  }
  if (size.rows == size.capacity) reserve(type, size.rows + 1);
  return size.rows++;
}

void Columns::reserve(ClassId type, uint32_t rows) {
  constexpr uint32_t kFirstRows = 4;
  const uint32_t capacity = std::max(kFirstRows, std::bit_ceil(rows));
  for (const ColumnId column : linked_.layout[type].columns) {
    if (capacities_[column] >= capacity) continue;
    slots_[column] = static_cast<Slot*>(
        memory::resizeBlock(slots_[column], capacities_[column] * sizeof(Slot), capacity * sizeof(Slot)));
    capacities_[column] = capacity;
  }
  sizes_[type].capacity = capacity;
}

void Columns::clear(ClassId type) {
  const uint32_t rows = std::exchange(sizes_[type].rows, 0);
  if (rows == 0) return;
  for (const ColumnId column : linked_.layout[type].columns) {
    if (!linked_.layout.columns()[column].onHeap) continue;
    for (const Slot cell : std::span(slots_[column], rows)) {
      if (cell != 0) drop(cell);
    }
  }
}

void Columns::copyRows(ClassId type, const Columns& other) {
  const uint32_t rows = other.rowCount(type);
  if (rows > sizes_[type].capacity) reserve(type, rows);
  const Layout& layout = linked_.layout;
  // Copying a cell can throw, so every slot is made safe to drop first.
  for (const ColumnId column : layout[type].columns) {
    if (layout.columns()[column].onHeap) {
      std::fill_n(slots_[column], rows, 0);
    } else {
      std::copy_n(other.slots_[column], rows, slots_[column]);
    }
  }
  sizes_[type].rows = rows;
  CellCopier& copier = CellCopier::ofThisThread();
  for (const ColumnId column : layout[type].columns) {
    if (!layout.columns()[column].onHeap) continue;
    for (uint32_t row = 0; row < rows; ++row) {
      if (other.slots_[column][row] != 0) copier.copy(other.slots_[column][row], slots_[column][row]);
    }
  }
}

}  // namespace pbml::vm
