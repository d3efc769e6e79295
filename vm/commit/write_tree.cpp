#include "vm/commit/write_tree.hpp"

#include <algorithm>

#include "vm/value/string.hpp"

namespace pbml::vm {

uint32_t& WriteTree::bucket(uint32_t parent, Slot key, bool stringKey) const {
  constexpr uint64_t kMixer = 0x9e3779b97f4a7c15;
  const uint64_t bits = stringKey ? hashString(key) : static_cast<uint64_t>(key);
  const size_t mask = buckets_.size() - 1;
  const uint64_t mixed = (bits ^ (bits >> 32U) ^ (parent * kMixer >> 32U << 16U)) * kMixer;
  for (size_t at = (mixed >> 32U) & mask;; at = (at + 1) & mask) {
    if (buckets_[at] == kNone) return buckets_[at];
    const Node& node = nodes_[buckets_[at]];
    if (node.parent == parent && (node.key == key || (stringKey && asText(node.key) == asText(key))))
      return buckets_[at];
  }
}

WriteTree::NodeId WriteTree::find(uint32_t parent, Slot key, bool stringKey) const {
  if (nodes_.empty()) return kNone;
  const NodeId node = bucket(parent, key, stringKey);
  return node != kNone && nodes_[node].latest != kNone ? node : kNone;
}

void WriteTree::rehash() {
  const size_t size = std::max<size_t>(16, buckets_.size() * 4);
  buckets_.reserve(size);
  buckets_.clear();
  buckets_.growTo(size, kNone);
  for (NodeId node = 0; node < nodes_.size(); ++node) {
    bucket(nodes_[node].parent, nodes_[node].key, nodes_[node].stringKey) = node;
  }
}

WriteTree::NodeId WriteTree::findOrAdd(uint32_t parent, Slot key, bool stringKey) {
  if (nodes_.size() * 2 >= buckets_.size()) rehash();
  uint32_t& found = bucket(parent, key, stringKey);
  if (found != kNone) return found;
  if (stringKey) {
    keys_.reserve(keys_.size() + 1);
    // A frozen key cannot be counted, and the order that is undone may be its only holder.
    key = undoable_ && key != 0 && asCell(key)->frozen() ? makeString(asText(key)) : retain(key);
    keys_.pushUnchecked(key);
  }
  nodes_.push({.key = key, .parent = parent, .stringKey = stringKey});
  found = static_cast<NodeId>(nodes_.size() - 1);
  if ((parent & kRoot) != 0) {
    roots_.push(found);
  } else {
    nodes_[found].nextSibling = std::exchange(nodes_[parent].firstChild, found);
  }
  return found;
}

void WriteTree::add(const Target& target, const WriteSite& site, Slot value, uint64_t actor) {
  const auto added = static_cast<uint32_t>(items_.size());
  items_.push({&site, value, actor, kNone});
  NodeId id = findOrAdd(kRoot | target.column, target.object, false);
  for (size_t depth = 0;; ++depth) {
    if (undoable_) undoLog_.push({id, nodes_[id]});
    nodes_[id].latest = added;
    const NodeId child =
        depth == target.path.size() ? kNone : findOrAdd(id, target.path[depth], site.path->steps[depth].stringKey);
    if (Merged* merged = mergedOf(id)) merged->since.emplace_back(child, added);
    if (child == kNone) break;
    id = child;
  }
  Node& node = nodes_[id];
  (node.lastItem == kNone ? node.firstItem : items_[node.lastItem].next) = added;
  node.lastItem = added;
  if (site.kind != WriteKind::Set) return;
  node.severalSets = node.severalSets || (node.lastSet != kNone && items_[node.lastSet].actor != actor);
  node.lastSet = added;
}

WriteTree::Merged* WriteTree::mergedOf(NodeId node) {
  const uint32_t place = nodes_[node].merged;
  return place < merged_.size() && merged_[place].node == node ? &merged_[place] : nullptr;
}

WriteTree::Merged WriteTree::takeMerged(NodeId node) {
  Merged* const merged = mergedOf(node);
  return merged == nullptr ? Merged() : std::exchange(*merged, {});
}

void WriteTree::keepMerged(Merged merged) {
  uint32_t& place = nodes_[merged.node].merged;
  if (place >= merged_.size() || merged_[place].node != kNone) {
    place = static_cast<uint32_t>(merged_.size());
    merged_.emplace_back();
  }
  merged_[place] = std::move(merged);
}

void WriteTree::beginUndoable() {
  undoable_ = true;
  undoLog_.clear();
}

void WriteTree::undo() {
  if (!undoLog_.empty()) merged_.clear();
  while (!undoLog_.empty()) {
    Before before = undoLog_.pop();
    // Nodes are never removed, so those added since stay linked.
    before.state.firstChild = nodes_[before.node].firstChild;
    nodes_[before.node] = before.state;
    if (before.state.lastItem != kNone) items_[before.state.lastItem].next = kNone;
  }
}

void WriteTree::clear() {
  merged_.clear();
  std::for_each(keys_.begin(), keys_.end(), release);
  keys_.clear();
  nodes_.clear();
  items_.clear();
  roots_.clear();
  buckets_.clear();
  undoLog_.clear();
  undoable_ = false;
}

}  // namespace pbml::vm
