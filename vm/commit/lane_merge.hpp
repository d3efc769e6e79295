#pragma once

#include <optional>
#include <span>

#include "vm/commit/conflict_resolver.hpp"
#include "vm/commit/journal.hpp"
#include "vm/commit/state_write_order.hpp"
#include "vm/value/fault.hpp"
#include "vm/world/row_marks.hpp"

namespace pbml::vm {

using Journals = std::span<Journal* const>;

/// An attribute that a commit wrote to, and its value before.
struct Change {
  ColumnId column;
  Ref object;
  Slot old;
};

struct CommitFailure {
  Fault fault;
  ColumnId column = kNone;
  Ref object = kNull;
  /// Of a failed part: the last write to it, counting the deep writes of all journals.
  uint32_t deepWrite = kNone;
};

/// Merges the lanes of one column straight into it. The merge takes each kind of write in turn whatever its object, so
/// each lane is one tight loop, and nothing is sorted or grouped unless actors disagree. Columns are independent, and
/// can be merged on different threads.
class LaneMerge {
 public:
  LaneMerge(GameState& state, ColumnId column) : resolver(state), state_(state), column_(column) {}

  /// `listsChanges` asks for `changes` to be filled.
  std::optional<CommitFailure> run(Journals journals, bool listsChanges);
  /// Turns each object's winning `goto` out of this state into `set`s in `into`.
  void resolveGotos(Journals journals, StateWriteOrder& order, Journal& into);

  ConflictResolver resolver;
  Buffer<Change> changes;

 private:
  /// An actor's last entry for a row.
  struct Claim {
    uint32_t row;
    uint32_t actor;
    uint32_t site;
    Slot value;
  };

  template <typename Visit>
  void forEachEntry(LaneKind kind, Visit visit) const;
  template <typename Wanted, typename Decide>
  void forEachContest(LaneKind kind, Wanted wanted, Decide decide);

  void listChanges();
  void applySets();
  void addInts();
  void addFloats();
  template <typename Number>
  void applyBounds();
  void fail(Fault fault, uint32_t row);

  const ColumnInfo& info() const { return state_.linked.layout.columns()[column_]; }
  Slot* values() const { return state_.world.columns()[column_]; }
  Ref objectAt(uint32_t row) const { return state_.world.objectAt(info().owner, row); }
  Span spanOf(uint32_t site) const { return state_.linked.sites[site].span; }

  GameState& state_;
  ColumnId column_;
  Journals journals_;
  RowMarks marks_;
  std::optional<CommitFailure> failure_;
};

}  // namespace pbml::vm
