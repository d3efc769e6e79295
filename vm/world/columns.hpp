#pragma once

#include <cstdint>
#include <vector>

#include "vm/link/linked.hpp"

namespace pbml::vm {

/// The slots of all objects: for each column an array, with a row for each object of the column's class. It is one of
/// the holders of each cell in them.
class Columns {
 public:
  explicit Columns(const Linked& linked);
  Columns(const Columns&) = delete;
  /// Copies the cells too, so the thread must have a `CellCopier`.
  Columns& operator=(const Columns& other);
  ~Columns();

  /// The columns move when a row is added, but this array of them does not.
  Slot* const* data() { return slots_.data(); }
  const Slot* const* data() const { return slots_.data(); }
  uint32_t rowCount(ClassId type) const { return sizes_[type].rows; }

  /// Gives the number of the new row, which the caller must fill at once.
  uint32_t addRow(ClassId type);

 private:
  struct Size {
    uint32_t rows = 0;
    /// How many rows every column of the class has room for.
    uint32_t capacity = 0;
  };

  void reserve(ClassId type, uint32_t rows);
  void clear(ClassId type);
  void copyRows(ClassId type, const Columns& other);

  const Linked& linked_;
  std::vector<Slot*> slots_;
  /// By column, since memory may run out when only some of a class's columns have grown.
  std::vector<uint32_t> capacities_;
  /// By class.
  std::vector<Size> sizes_;
};

}  // namespace pbml::vm
