#pragma once

#include <bit>
#include <vector>

#include "core/program/program.hpp"
#include "vm/value/slot.hpp"

namespace pbml::vm {

/// Each field of each class is a column with a row for each object; so are a few things that the VM keeps for itself.
using ColumnId = uint32_t;

struct ColumnInfo {
  ClassId owner = kNone;
  /// `kNone` for a column of the VM's own.
  FieldId field = kNone;
  TypeId type = kNone;
  bool onHeap = false;
};

struct ClassLayout {
  /// The fields' columns are adjacent.
  ColumnId firstField = 0;
  /// The `Ref` of each row.
  ColumnId self = 0;
  /// `owner` as code reads it.
  ColumnId effectiveOwner = 0;
  /// A list of the live children.
  ColumnId children = 0;
  /// All of the class's columns.
  std::vector<ColumnId> columns;

  ColumnId column(FieldId field) const { return firstField + field; }
};

/// How a program's objects lie in memory.
class Layout {
 public:
  explicit Layout(const Program& program);

  /// A further column for the VM's own use. It holds ints or, if `list`, lists of them that have no other holder.
  ColumnId addColumn(ClassId owner, bool list = false);

  const ClassLayout& operator[](ClassId type) const { return classes_[type]; }
  const std::vector<ColumnInfo>& columns() const { return columns_; }

  ClassId classOf(Ref object) const { return static_cast<ClassId>(object >> kRowBits) & classMask_; }
  int64_t idOf(Ref object) const { return (object >> idShift_) - 1; }
  /// Ids share a reference's bits with the class, so a program with fewer classes has more of them.
  int64_t idLimit() const { return (INT64_MAX >> idShift_) - 1; }
  Ref makeRef(int64_t id, ClassId type, uint32_t row) const {
    return ((id + 1) << idShift_) | (Ref{type} << kRowBits) | row;
  }
  Ref worldRef() const { return makeRef(0, kWorldClass, 0); }

 private:
  std::vector<ClassLayout> classes_;
  std::vector<ColumnInfo> columns_;
  int idShift_;
  ClassId classMask_;
};

}  // namespace pbml::vm
