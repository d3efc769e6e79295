#pragma once

#include <span>

#include "vm/commit/conflict_resolver.hpp"
#include "vm/commit/number_merge.hpp"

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
    bool stringKey = false;
    bool severalSets = false;
    NumberMerge number = {};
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

  Buffer<Node> nodes_;
  Buffer<Item> items_;
  Buffer<NodeId> roots_;
  Buffer<uint32_t> buckets_;
  Buffer<Before> undoLog_;
  /// Counts on the string keys, since an undone write's node outlasts its journal entry.
  Buffer<Slot> keys_;
  bool undoable_ = false;
};

}  // namespace pbml::vm
