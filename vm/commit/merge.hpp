#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <span>
#include "vm/commit/lane_merge.hpp"
#include "vm/commit/write_tree.hpp"
#include "vm/threads.hpp"

namespace pbml::vm {

/// The part of a commit that can fail: merging the journals' writes into the world.
class Merge {
 public:
  Merge(GameState& state, Threads& threads);

  /// On failure, an `undoable` merge leaves the world as it was.
  std::optional<CommitFailure> run(Journals journals, bool undoable);

  /// Leaves the world as it was.
  std::optional<CommitFailure> tryAndUndo(Journals journals);

  /// What the latest merge changed in tracked columns, and every state that it wrote to. For cells, `old` means
  /// nothing.
  std::span<const Change> changes() const { return changes_.from(0); }

 private:
  std::optional<CommitFailure> mergeAll(Journals journals, bool undoable);
  LaneMerge& mergerOf(ColumnId column, size_t thread = 0);
  bool splitsByChunk(ColumnId column) const;
  std::optional<CommitFailure> mergeOnThreads(bool undoable);
  void resolveGotos();
  std::optional<CommitFailure> mergeLanes(bool undoable);
  std::optional<CommitFailure> mergeWhole(ColumnId column, bool undoable);
  std::optional<CommitFailure> mergeDeepWrites(bool undoable);
  void keep();
  void undo();

  GameState& state_;
  Threads& threads_;
  std::vector<Journal*> journals_;
  /// The `set`s that `goto`s come to.
  Journal transitions_;
  /// By thread and column, made when first needed. Those of the other threads only ever merge chunks.
  std::vector<std::vector<std::unique_ptr<LaneMerge>>> mergers_;
  std::vector<ColumnId> written_;
  WriteTree tree_;
  ConflictResolver resolver_;
  /// Each holds a count on the old value.
  Buffer<Change> replacedCells_;
  Buffer<Change> changes_;
};

}  // namespace pbml::vm
