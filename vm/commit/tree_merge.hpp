#pragma once

#include <vector>

#include "vm/commit/write_tree.hpp"
#include "vm/value/fault.hpp"

namespace pbml::vm {

/// The error of a sum of writes that does not fit its type.
Fault totalTooLarge(const GameState& state, const Target& target, bool isFloat, Span span);

/// Applies the writes in a tree to a value: its `set`, then the writes to its parts, then removes, then adds.
class TreeMerge {
 public:
  /// With a resolver it merges into the world's frozen values, in place where it can. Without one the tree must be one
  /// actor's, and it works on local values.
  TreeMerge(const GameState& state, WriteTree& tree, ConflictResolver* resolver)
      : state_(state), tree_(tree), resolver_(resolver) {}

  /// Merges a root into the attribute's value, and says whether that may have changed.
  bool mergeRoot(WriteTree::NodeId root, Slot& value);
  /// What the target would become; it holds a local count if it is a cell.
  Slot pending(const Target& wanted, const PathPlan& path);

  /// After a fault: the number of the last write to the part that failed.
  uint32_t culprit() const { return culprit_; }

 private:
  using NodeId = WriteTree::NodeId;

  bool merge(NodeId node, TypeId type, Slot& value);
  bool mergeNumber(NodeId id, TypeId type, Slot& value);
  bool mergePart(NodeId child, TypeId type, Slot& value);
  bool removeKeys(NodeId node, Slot& map);
  bool removeItems(NodeId node, TypeId element, Slot& list);
  bool addItems(NodeId node, TypeId type, Slot& list);
  // tree_merge_pending.cpp
  /// Gives a local count.
  Local mergeForPending(NodeId node, TypeId type, Slot stored);
  WriteTree::Merged mergeAfresh(NodeId node, TypeId type, Slot stored);
  /// False if the write calls for merging afresh.
  bool catchUp(WriteTree::Merged& merged, TypeId type, NodeId child, const WriteTree::Item& item);
  bool catchUpPart(WriteTree::Merged& merged, TypeId type, NodeId child);

  Slot winningSet(NodeId node, TypeId type);
  Slot partOf(Slot value, const PathStep& step, Slot key) const;

  template <typename Visit>
  void forEachItem(NodeId node, WriteKind kind, Visit visit) const {
    for (uint32_t at = tree_[node].firstItem; at != kNone; at = tree_.item(at).next) {
      if (tree_.item(at).site->kind == kind) visit(tree_.item(at));
    }
  }

  // Counting, by the world or locally.
  Slot hold(Slot cell) const { return resolver_ != nullptr ? freeze(cell) : retain(cell); }
  void letGo(Slot cell) const { resolver_ != nullptr ? drop(cell) : release(cell); }
  Cell* own(Slot& value, TypeId type) const;

  /// Nowhere for `pending`, so that the error points at its call.
  Span placeOfFailure() const { return resolver_ != nullptr ? tree_.item(culprit_).site->span : Span(); }
  Target target() const { return {column_, object_, path_}; }

  const GameState& state_;
  WriteTree& tree_;
  ConflictResolver* resolver_;
  ColumnId column_ = kNone;
  Ref object_ = kNull;
  std::vector<Slot> path_;
  uint32_t culprit_ = kNone;
};

}  // namespace pbml::vm
