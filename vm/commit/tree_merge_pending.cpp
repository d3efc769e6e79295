#include <algorithm>
#include <utility>

#include "vm/commit/tree_merge.hpp"
#include "vm/value/compare.hpp"
#include "vm/value/list.hpp"
#include "vm/value/map.hpp"

namespace pbml::vm {

Slot TreeMerge::partOf(Slot value, const PathStep& step, Slot key) const {
  if (step.kind == TypeKind::Map) {
    const MapEntry* entry = findEntry(value, key);
    return entry != nullptr ? entry->value : state_.linked.zeroValue(state_.program.types[step.container].element);
  }
  if (static_cast<uint64_t>(key) >= sizeOf(value)) throwIndexRange(key, sizeOf(value));
  return itemsOf(value)[static_cast<size_t>(key)];
}

Slot TreeMerge::pending(const Target& wanted, const PathPlan& path) {
  column_ = wanted.column;
  object_ = wanted.object;
  NodeId node = tree_.root(column_, object_);
  Slot value = state_.world.at(column_, object_);
  Local merged;
  for (size_t depth = 0; depth < path.steps.size(); ++depth) {
    const PathStep& step = path.steps[depth];
    // Only a write to the whole of a container can change what is found in it.
    if (node != kNone && tree_[node].firstItem != kNone) {
      merged = mergeForPending(std::exchange(node, kNone), step.container, value);
      value = *merged;
    }
    value = partOf(value, step, wanted.path[depth]);
    if (node == kNone) continue;
    node = tree_.find(node, wanted.path[depth], step.stringKey);
    path_.push_back(wanted.path[depth]);
  }
  if (!state_.program.types[path.type].onHeap()) {
    if (node != kNone) mergeNumber(node, path.type, value);
    return value;
  }
  return node == kNone ? retain(value) : mergeForPending(node, path.type, value).take();
}

Local TreeMerge::mergeForPending(NodeId node, TypeId type, Slot stored) {
  const TypeKind kind = state_.program.types[type].kind;
  if (kind != TypeKind::List && kind != TypeKind::Map) {
    Local value(retain(stored));
    merge(node, type, *value);
    return value;
  }
  WriteTree::Merged merged = tree_.takeMerged(node);
  const auto catchesUp = [&](const std::pair<NodeId, uint32_t>& write) {
    return catchUp(merged, type, write.first, tree_.item(write.second));
  };
  if (merged.node == kNone || *merged.stored != stored ||
      !std::ranges::all_of(std::exchange(merged.since, {}), catchesUp))
    merged = mergeAfresh(node, type, stored);
  Local value(retain(*merged.value));
  tree_.keepMerged(std::move(merged));
  return value;
}

WriteTree::Merged TreeMerge::mergeAfresh(NodeId node, TypeId type, Slot stored) {
  WriteTree::Merged merged{node, Local(retain(stored)), Local(retain(stored))};
  merge(node, type, *merged.value);
  const Type& described = state_.program.types[type];
  forEachItem(node, WriteKind::Add, [&](const WriteTree::Item& /*item*/) { ++merged.added; });
  forEachItem(node, WriteKind::Remove, [&](const WriteTree::Item& item) {
    merged.hasRemovals = true;
    if (described.kind == TypeKind::Map)
      putEntry(*merged.removedKeys, {described.key == kStringType, false}, item.value, 1);
  });
  return merged;
}

bool TreeMerge::catchUp(WriteTree::Merged& merged, TypeId type, NodeId child, const WriteTree::Item& item) {
  if (child != kNone) return catchUpPart(merged, type, child);
  const Program& program = state_.program;
  const Type& described = program.types[type];
  if (item.site->kind == WriteKind::Add) {
    pushItem(*merged.value, item.value, program.types[described.element].onHeap());
    ++merged.added;
    return true;
  }
  if (item.site->kind != WriteKind::Remove) return false;
  merged.hasRemovals = true;
  if (described.kind == TypeKind::Map) {
    putEntry(*merged.removedKeys, {described.key == kStringType, false}, item.value, 1);
    eraseKey(*merged.value, item.value);
    return true;
  }
  // Removes come before adds, so none takes an item that was added.
  const std::span<const Slot> older = itemsOf(*merged.value).first(sizeOf(*merged.value) - merged.added);
  const auto found = std::ranges::find_if(
      older, [&](Slot each) { return compareValues(program, described.element, each, item.value) == 0; });
  if (found == older.end()) return true;
  const auto position = found - older.begin();
  Cell* const list = unshare(*merged.value);
  if (list->holdsCells) release(list->slots()[position]);
  std::copy(list->slots() + position + 1, list->slots() + list->size, list->slots() + position);
  --list->size;
  return true;
}

bool TreeMerge::catchUpPart(WriteTree::Merged& merged, TypeId type, NodeId child) {
  const Program& program = state_.program;
  const Type& described = program.types[type];
  const Slot key = tree_[child].key;
  const Slot whole = tree_[merged.node].lastSet == kNone ? *merged.stored : winningSet(merged.node, type);
  const bool isList = described.kind == TypeKind::List;
  if (isList && (merged.hasRemovals || static_cast<uint64_t>(key) >= sizeOf(whole))) return false;
  if (findEntry(*merged.removedKeys, key) != nullptr) return true;

  const bool holdsCells = program.types[described.element].onHeap();
  Slot part = partOf(whole, {type, described.kind}, key);
  path_.push_back(key);
  Local held;
  if (holdsCells) {
    held = mergeForPending(child, described.element, part);
    part = *held;
  } else {
    mergeNumber(child, described.element, part);
  }
  path_.pop_back();
  if (!isList) {
    putEntry(*merged.value, MapShape::of(program, type), key, part);
    return true;
  }
  const Slot old = std::exchange(unshare(*merged.value)->slots()[key], part);
  held.take();
  if (holdsCells) release(old);
  return true;
}

}  // namespace pbml::vm
