#pragma once

#include <span>
#include <string>
#include <vector>

#include "vm/link/image.hpp"
#include "vm/value/buffer.hpp"
#include "vm/value/not_copied.hpp"
#include "vm/world/columns.hpp"
#include "vm/world/membership.hpp"

namespace pbml::vm {

enum class Stage : uint8_t {
  /// The row holds no object.
  Vacant,
  /// Made since the last commit.
  New,
  /// Live, but its `enter` wave is still to come.
  Arriving,
  Live,
  /// Destroyed, and readable until the settling ends.
  Dying
};

struct WorldLinks {
  const Program& program_;
  const Layout& layout_;
  const std::vector<Slot>& initialValues_;
  bool hidesIds_;
};

/// The objects of a game: a table for each class, with a column for each field. Any number of threads may call its
/// const methods at once.
class World : NotCopied<WorldLinks> {
 public:
  explicit World(const Image& image);
  World(const World&) = delete;
  World& operator=(const World&) = default;
  ~World();

  const Program& program() const { return program_; }
  const Layout& layout() const { return layout_; }
  ClassId classOf(Ref object) const { return layout_.classOf(object); }
  int64_t idOf(Ref object) const { return layout_.idOf(object); }
  /// What players and the rules call the object: its id, unless the world says `hidden id`.
  int64_t numberOf(Ref object) const {
    const FieldId field = hidesIds_ && classOf(object) != kWorldClass ? declarationOf(object).numberField : kNone;
    return field == kNone ? idOf(object) : stored(object, field);
  }
  const Class& declarationOf(Ref object) const { return program_.classes[classOf(object)]; }

  /// The live objects of a class, by id.
  std::span<const Ref> live(ClassId type) const;
  /// The live object with that id, or null.
  Ref find(int64_t id) const;
  /// A cell is borrowed until the game next changes.
  Slot stored(Ref object, FieldId field) const { return at(layout_[classOf(object)].column(field), object); }
  /// A field of all objects of a class, indexed by `rowOf`.
  const Slot* storedColumn(ClassId type, FieldId field) const { return columns()[layout_[type].column(field)]; }
  Ref parentOf(Ref object) const { return stored(object, kParentField); }
  /// As inherited.
  Ref ownerOf(Ref object) const { return at(layout_[classOf(object)].effectiveOwner, object); }
  /// The live ones, by class and then by id.
  std::span<const Ref> childrenOf(Ref object) const;
  /// The nearest of the object and its ancestors that is of the type, or null.
  Ref enclosing(Ref object, ObjectTypeId type) const;
  /// True for `kNone`, the class body.
  bool inState(Ref object, StateId state) const {
    return state == kNone || stored(object, declarationOf(object).states[state].field) != 0;
  }

  /// `Vacant` for an object that is gone, even if another now has its row.
  Stage stageOf(Ref object) const {
    if (object == kNull) return Stage::Vacant;
    const ClassId type = classOf(object);
    return at(layout_[type].self, object) == object ? tables_[type].stages[rowOf(object)] : Stage::Vacant;
  }
  bool isLive(Ref object) const {
    const Stage stage = stageOf(object);
    return stage == Stage::Arriving || stage == Stage::Live;
  }

  /// `Ship#7`, followed by its `name` if it has one: for messages to designers and hosts.
  std::string describe(Ref object) const;

  // Restoring.

  /// A live object with default fields. Each class's objects must come by id, and no id twice.
  Ref restoreObject(ClassId type, int64_t id);
  /// Takes over a local cell, or shares a frozen one.
  void restoreField(Ref object, FieldId field, Slot value);

  // For the VM's own parts.

  /// The columns move when an object is created, but this array of them does not.
  Slot* const* columns() { return columns_.data(); }
  const Slot* const* columns() const { return columns_.data(); }
  Slot& at(ColumnId column, Ref object) { return columns()[column][checkedRow(column, object)]; }
  Slot at(ColumnId column, Ref object) const { return columns()[column][checkedRow(column, object)]; }
  uint32_t rowCount(ClassId type) const { return columns_.rowCount(type); }
  Ref objectAt(ClassId type, uint32_t row) const {
    PBML_ASSERT(row < rowCount(type), "A row is within its class's table.");
    return columns()[layout_[type].self][row];
  }
  void setStage(Ref object, Stage stage) { tables_[classOf(object)].stages[rowOf(object)] = stage; }
  /// The live objects that are in a state, or for `kNone` all of them.
  std::span<const Ref> members(ClassId type, StateId state) const;
  /// The same set, to be told who joins and leaves it.
  Membership& membership(ClassId type, StateId state) { return tables_[type].members[state + 1].change(); }

  /// A new object with the next id and default fields.
  Ref create(ClassId type);
  // These two are for `hidden id`.
  /// Hides the ids from `firstHidden` on, unless some are already, and numbers the objects that have no number.
  void hideIds(int64_t firstHidden, uint64_t key);
  /// Uses up an id.
  void renumber(Ref object) { giveNumber(object, nextId++); }
  /// Lets go of the object's values and frees its row.
  void vacate(Ref object);
  /// Lets go of a value that a column held, once no running code can be borrowing it.
  void retire(Slot cell);
  void dropRetired();

  int64_t nextId = 0;
  /// Set while a `test` block runs, whose locals outlast commits: nothing that they might hold is freed, reused or
  /// changed in place.
  bool pinned = false;

 private:
  struct Table {
    Buffer<Stage> stages;
    Buffer<uint32_t> vacancies;
    /// For the class body, and then for each state.
    std::vector<SharedMembership> members;
  };

  void giveNumber(Ref object, int64_t id);
  Ref place(ClassId type, int64_t id, Stage stage);
  uint32_t checkedRow(ColumnId column, Ref object) const {
    PBML_ASSERT(object > kNull, "Only an object has a row.");
    PBML_ASSERT(layout_.columns()[column].owner == classOf(object), "The column belongs to the object's class.");
    PBML_ASSERT(rowOf(object) < rowCount(classOf(object)), "An object's row is within its class's table.");
    return rowOf(object);
  }

  Columns columns_;
  std::vector<Table> tables_;
  /// Cells that the columns have let go of, which are dropped when the next commit ends.
  NotCopied<Buffer<Slot>> retired_;
};

}  // namespace pbml::vm
