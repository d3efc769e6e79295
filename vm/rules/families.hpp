#pragma once

#include <span>
#include "vm/commit/lane_merge.hpp"

namespace pbml::vm {

struct FamiliesLinks {
  GameState& state_;
  World& world_;
};

/// Keeps each object's list of children and its inherited owner true to the `parent`s and `owner`s.
class Families : NotCopied<FamiliesLinks> {
 public:
  explicit Families(GameState& state) : NotCopied(state, state.world) {}

  /// Carries out what the merge has written to parents and owners, and gives the new objects to their parents.
  void applyWrites(std::span<const Change> changes, Journals journals);
  /// After it: the objects whose ancestors or owner have changed, and those given to a parent that is destroyed.
  Buffer<Ref> moved;
  Buffer<Ref> orphans;

  /// The object has been destroyed, with all its descendants. Call `tidy` after the last.
  void remove(Ref object);
  void tidy();

  /// For a game that has been read in. Throws if a family is a cycle.
  void rebuild();

 private:
  /// In place of an inherited owner that must be worked out again.
  static constexpr Ref kUnknownOwner = -1;

  ColumnId childrenColumn(Ref object) const { return world_.layout()[world_.classOf(object)].children; }
  ColumnId ownerColumn(Ref object) const { return world_.layout()[world_.classOf(object)].effectiveOwner; }
  Slot& parentSlot(Ref object) const {
    return world_.at(world_.layout()[world_.classOf(object)].column(kParentField), object);
  }

  void dropCycles(Journals journals);
  void warnOfCycle(Ref object, Journals journals);
  void attach(Ref child);
  void forgetOwners(Ref root);
  void resolveOwner(Ref object);

  Buffer<Change> reparented_;
  Buffer<Ref> untidy_;
  /// For each of `moved`.
  Buffer<Ref> formerOwners_;
  Buffer<Ref> lineage_;
};

}  // namespace pbml::vm
