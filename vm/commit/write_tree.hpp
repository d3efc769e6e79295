#pragma once

#include <span>
#include <vector>

#include "vm/commit/conflict_resolver.hpp"
#include "vm/commit/number_merge.hpp"
#include "vm/value/cell.hpp"

namespace pbml::vm {

/// Deferred writes, sorted by what they write to: a root for each attribute of each object, and below it a node for
/// each part. The commit merges all actors' writes to strings, lists, maps and structs from one; `pending` merges one
/// actor's from another. It borrows its keys and values from the journals.
class WriteTree {
 public:
  using NodeId = uint32_t;

  struct Item {
    const WriteSite* site;
    Slot value;
    uint64_t actor;
    uint32_t next;
  };

  struct Node {
    Slot key = 0;
    /// Of a root, `kRoot` plus its column; its key is then the object.
    uint32_t parent = 0;
    NodeId firstChild = kNone;
    NodeId nextSibling = kNone;
    /// The writes to just this part, in canonical order.
    uint32_t firstItem = kNone;
    uint32_t lastItem = kNone;
    uint32_t lastSet = kNone;
    /// The last write to this part or any within it. A node that has none counts as absent.
    uint32_t latest = kNone;
    /// The last item that `number` has taken, so that `pending` in a loop need not start over.
    uint32_t lastMerged = kNone;
    /// Its place in `merged_`, if that is still about this node.
    uint32_t merged = kNone;
    bool stringKey = false;
    bool severalSets = false;
    NumberMerge number = {};
  };

  /// What `pending` last made of a list or map, so that asking again costs only the writes since.
  struct Merged {
    NodeId node = kNone;
    /// The value that the writes were applied to.
    Local stored = Local();
    Local value = Local();
    /// Of a map, those that are removed, as the keys of another.
    Local removedKeys = Local();
    /// Of a list, how many of its last items were added.
    size_t added = 0;
    bool hasRemovals = false;
    /// Each later item, after the child that it writes within, or `kNone` if it writes to the whole.
    std::vector<std::pair<NodeId, uint32_t>> since = {};
  };

  static constexpr uint32_t kRoot = 1U << 31U;

  bool empty() const { return nodes_.empty(); }
  /// Items are numbered from 0 as they are added.
  void add(const Target& target, const WriteSite& site, Slot value, uint64_t actor);
  void clear();

  /// What is added from now on can be undone, until the next call of either.
  void beginUndoable();
  void undo();

  /// `kNone` if nothing is written there.
  NodeId root(ColumnId column, Ref object) const { return find(kRoot | column, object, false); }
  NodeId find(uint32_t parent, Slot key, bool stringKey) const;
  /// In the order of their first writes.
  std::span<const NodeId> roots() const { return roots_.from(0); }
  /// Takes it out of the tree; its `node` is `kNone` if there is none.
  Merged takeMerged(NodeId node);
  void keepMerged(Merged merged);

  Node& operator[](NodeId node) const { return nodes_[node]; }
  const Item& item(uint32_t index) const { return items_[index]; }

 private:
  struct Before {
    NodeId node;
    Node state;
  };

  uint32_t& bucket(uint32_t parent, Slot key, bool stringKey) const;
  NodeId findOrAdd(uint32_t parent, Slot key, bool stringKey);
  void rehash();
  Merged* mergedOf(NodeId node);

  Buffer<Node> nodes_;
  Buffer<Item> items_;
  Buffer<NodeId> roots_;
  Buffer<uint32_t> buckets_;
  Buffer<Before> undoLog_;
  /// Counts on the string keys, since an undone write's node outlasts its journal entry.
  Buffer<Slot> keys_;
  std::vector<Merged> merged_;
  bool undoable_ = false;
};

}  // namespace pbml::vm
