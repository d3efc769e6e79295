#pragma once

#include <unordered_map>

#include "vm/world/effect_index.hpp"
#include "vm/world/row_marks.hpp"

namespace pbml::vm {

/// What a wave does to the world before its commit: it makes objects and assigns attributes. Only code that runs in
/// order does either. All of it can be undone.
///
/// An assigned cell stays local until the commit, so that a list which grows by assignment is not copied each time.
class Immediates {
 public:
  struct Mark {
    size_t originals = 0;
    size_t born = 0;
  };

  Immediates(const Linked& linked, World& world, EffectIndex& effects)
      : linked_(linked), world_(world), effects_(effects) {}
  Immediates(const Immediates&) = delete;
  Immediates& operator=(const Immediates&) = delete;
  ~Immediates();

  /// A new object without its devices. It shares the values.
  Ref create(ClassId type, std::span<const FieldId> fields, const Slot* values);
  void createDevices(Ref parent);
  void createDevice(Ref parent, const Device& device);

  /// Takes over the value's count, unless it throws.
  void assign(ColumnId column, Ref object, Slot value);
  /// Appends in place to a list that only the column holds, if it is one.
  bool tryAppend(ColumnId column, Ref object, std::span<const Slot> items);

  /// An order's assignments are kept or undone as one.
  Mark beginOrder();
  void keepOrder();
  void undoOrder(Mark mark);
  /// Calls `visit(column, object)` for what the running order has assigned.
  template <typename Visit>
  void forEachAssigned(Mark mark, Visit visit) const {
    for (const Assignment& assignment : originals_.from(mark.originals)) visit(assignment.column, assignment.object);
    for (const Assignment& assignment : orderLog_) visit(assignment.column, assignment.object);
  }
  void undoWave() { undoTo({}); }

  /// Lets other threads borrow what has been assigned.
  void share();
  /// Makes the world the holder of what has been assigned, so that deferred writes can apply on top.
  void seal();
  /// After `seal`: no more undoing.
  void commit(Triggers& triggers);

  /// The objects made since the last commit, by id.
  Buffer<Ref> born;

 private:
  struct Assignment {
    ColumnId column;
    /// If not `kNone`, the list was appended to in place, and had this size.
    uint32_t oldSize;
    Ref object;
    Slot old;
  };

  bool onHeap(ColumnId column) const { return linked_.layout.columns()[column].onHeap; }
  void settleStates(Ref object, std::span<const FieldId> given);
  void undoTo(Mark mark);

  const Linked& linked_;
  World& world_;
  EffectIndex& effects_;
  /// What each assigned attribute held at the last commit.
  Buffer<Assignment> originals_;
  std::unordered_map<ColumnId, RowMarks> assigned_;
  /// Each assignment of the running order.
  Buffer<Assignment> orderLog_;
  bool inOrder_ = false;
  bool sealed_ = false;
  bool unshared_ = false;
};

}  // namespace pbml::vm
