#include "vm/commit/merge.hpp"

#include <algorithm>

#include <span>
#include "vm/commit/tree_merge.hpp"

namespace pbml::vm {
namespace {

/// Fewer writes than this are merged sooner than another thread can be woken.
constexpr size_t kWritesWorthSharing = 8192;

template <typename T>
void sortUnique(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace

Merge::Merge(GameState& state, Threads& threads)
    : state_(state), threads_(threads), transitions_(state.linked), mergers_(threads.count()), resolver_(state) {}

LaneMerge& Merge::mergerOf(ColumnId column, size_t thread) {
  std::vector<std::unique_ptr<LaneMerge>>& mergers = mergers_[thread];
  if (mergers.empty()) mergers.resize(state_.linked.columns.size());
  if (!mergers[column]) mergers[column] = std::make_unique<LaneMerge>(state_, column);
  return *mergers[column];
}

std::optional<CommitFailure> Merge::run(Journals journals, bool undoable) {
  std::optional<CommitFailure> failure = mergeAll(journals, undoable);
  failure ? undo() : keep();
  return failure;
}

std::optional<CommitFailure> Merge::tryAndUndo(Journals journals) {
  std::optional<CommitFailure> failure = mergeAll(journals, true);
  undo();
  return failure;
}

std::optional<CommitFailure> Merge::mergeAll(Journals journals, bool undoable) {
  changes_.clear();
  journals_.assign(journals.begin(), journals.end());
  for (Journal* journal : journals) journal->freezeCells();
  state_.immediates.seal();

  resolveGotos();
  std::optional<CommitFailure> failure = mergeLanes(undoable);
  if (!failure) failure = mergeDeepWrites(undoable);
  if (!transitions_.lanesInUse.empty()) transitions_.clear();
  return failure;
}

void Merge::resolveGotos() {
  written_.clear();
  for (const Journal* journal : journals_) {
    for (const LaneId lane : journal->lanesInUse) {
      if (state_.linked.lanes[lane].kind == LaneKind::Goto) written_.push_back(state_.linked.lanes[lane].column);
    }
  }
  if (written_.empty()) return;
  sortUnique(written_);
  StateWriteOrder order(state_.linked, journals_);
  for (const ColumnId column : written_) mergerOf(column).resolveGotos(journals_, order, transitions_);
  journals_.push_back(&transitions_);
}

std::optional<CommitFailure> Merge::mergeLanes(bool undoable) {
  size_t writes = 0;
  for (const Journal* journal : journals_) {
    for (const LaneId lane : journal->lanesInUse) {
      written_.push_back(state_.linked.lanes[lane].column);
      writes += journal->lanes[lane].entries().size();
    }
  }
  sortUnique(written_);
  for (const ColumnId column : written_) mergerOf(column);
  if (threads_.count() > 1 && writes >= (state_.options.chunkSize != 0 ? 1 : kWritesWorthSharing)) {
    return mergeOnThreads(undoable);
  }
  for (const ColumnId column : written_) {
    if (std::optional<CommitFailure> failure = mergeWhole(column, undoable)) return failure;
  }
  return std::nullopt;
}

std::optional<CommitFailure> Merge::mergeWhole(ColumnId column, bool undoable) {
  return mergerOf(column).run(journals_, undoable || state_.linked.columns[column].tracked);
}

/// If one handler has written only to its own objects, no two of its chunks have a row in common.
bool Merge::splitsByChunk(ColumnId column) const {
  const ColumnPlan& plan = state_.linked.columns[column];
  const HandlerPlan* writer = nullptr;
  for (const LaneId id : plan.lanes) {
    if (id == kNone) continue;
    for (const Journal* journal : journals_) {
      if (journal->lanes[id].entries().empty()) continue;
      if (writer == nullptr) writer = journal->chunkOf;
      if (writer == nullptr || writer != journal->chunkOf || journal->lanes[id].reachesOthers) return false;
    }
  }
  return !plan.tracked;
}

/// The first tasks each merge a whole column. The rest each merge a chunk's part of the other columns, if possible on
/// the thread that wrote it.
std::optional<CommitFailure> Merge::mergeOnThreads(bool undoable) {
  std::vector<ColumnId> whole;
  std::vector<ColumnId> split;
  for (const ColumnId column : written_) (!undoable && splitsByChunk(column) ? split : whole).push_back(column);
  std::vector<Journal*> chunks;
  if (!split.empty()) std::ranges::copy_if(journals_, std::back_inserter(chunks), &Journal::chunkOf);
  const size_t firstChunk =
      chunks.empty() ? whole.size() : (whole.size() + threads_.count() - 1) / threads_.count() * threads_.count();

  std::vector<std::optional<CommitFailure>> failures(firstChunk + chunks.size());
  threads_.forEach(failures.size(), [&](size_t task, size_t thread) {
    if (task < whole.size()) failures[task] = mergeWhole(whole[task], undoable);
    if (task < firstChunk) return;
    for (const ColumnId column : split) {
      if (!failures[task]) failures[task] = mergerOf(column, thread).run({&chunks[task - firstChunk], 1}, false);
    }
  });
  const auto columnOf = [](const std::optional<CommitFailure>& failure) { return failure ? failure->column : kNone; };
  return *std::ranges::min_element(failures, {}, columnOf);
}

std::optional<CommitFailure> Merge::mergeDeepWrites(bool undoable) {
  for (const Journal* journal : journals_) {
    for (const DeepWrite& write : journal->deepWrites) {
      const std::span<const Slot> path(journal->operands.begin() + write.keys, write.site->path->steps.size());
      tree_.add({write.column, write.object, path}, *write.site, write.value, write.actor);
    }
  }
  if (tree_.empty()) return std::nullopt;

  std::optional<CommitFailure> failure;
  TreeMerge merge(state_, tree_, &resolver_);
  for (const WriteTree::NodeId root : tree_.roots()) {
    const ColumnId column = tree_[root].parent & ~WriteTree::kRoot;
    const Ref object = tree_[root].key;
    Slot& value = state_.world.at(column, object);
    // A second holder makes the merge copy what it changes.
    if (undoable || state_.world.pinned) replacedCells_.push({column, object, freeze(value)});
    try {
      if (merge.mergeRoot(root, value) && state_.linked.columns[column].tracked) changes_.push({column, object, 0});
    } catch (const Fault& fault) {
      failure = CommitFailure{fault, column, object, merge.culprit()};
      break;
    }
  }
  tree_.clear();
  return failure;
}

void Merge::keep() {
  for (const ColumnId column : written_) {
    LaneMerge& merger = mergerOf(column);
    const ColumnPlan& plan = state_.linked.columns[column];
    merger.resolver.report(state_);
    for (const Change& change : plan.tracked ? merger.changes.from(0) : std::span<Change>()) {
      if (plan.state != kNone || state_.world.at(column, change.object) != change.old) changes_.push(change);
    }
    merger.changes.clear();
  }
  resolver_.report(state_);
  while (!replacedCells_.empty()) state_.world.retire(replacedCells_.pop().old);
}

void Merge::undo() {
  for (const ColumnId column : written_) {
    LaneMerge& merger = mergerOf(column);
    merger.resolver.forget();
    for (const Change& change : merger.changes) state_.world.at(column, change.object) = change.old;
    merger.changes.clear();
  }
  resolver_.forget();
  while (!replacedCells_.empty()) {
    const Change change = replacedCells_.pop();
    state_.world.retire(std::exchange(state_.world.at(change.column, change.object), change.old));
  }
  changes_.clear();
}

}  // namespace pbml::vm
