#include "vm/commit/tree_merge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "vm/value/compare.hpp"
#include "vm/value/list.hpp"
#include "vm/value/map.hpp"

namespace pbml::vm {

Fault totalTooLarge(const GameState& state, const Target& target, bool isFloat, Span span) {
  return {isFloat ? Code::NotANumber : Code::Overflow,
          fmt::format("the writes to `{}` add up to more than {} can hold", describe(state, target),
                      isFloat ? "a float" : "an int"),
          span};
}

bool TreeMerge::mergeRoot(NodeId root, Slot& value) {
  column_ = tree_[root].parent & ~WriteTree::kRoot;
  object_ = tree_[root].key;
  path_.clear();
  return merge(root, state_.linked.layout.columns()[column_].type, value);
}

Cell* TreeMerge::own(Slot& value, TypeId type) const {
  if (value != 0) return resolver_ != nullptr ? unshareFrozen(value) : unshare(value);
  const Program& program = state_.program;
  value = program.types[type].kind == TypeKind::Map
              ? makeEmptyMap(MapShape::of(program, type))
              : makeEmptyList(1, program.types[program.types[type].element].onHeap());
  return asCell(resolver_ != nullptr ? freeze(value) : value);
}

Slot TreeMerge::winningSet(NodeId node, TypeId type) {
  if (!tree_[node].severalSets) return tree_.item(tree_[node].lastSet).value;
  std::vector<CompetingSet> sets;
  uint64_t actor = 0;
  forEachItem(node, WriteKind::Set, [&](const WriteTree::Item& item) {
    if (std::exchange(actor, item.actor) != item.actor) sets.emplace_back();
    sets.back() = {item.value, item.site->span};
  });
  return resolver_->choose(target(), type, sets);
}

bool TreeMerge::mergeNumber(NodeId id, TypeId type, Slot& value) {
  WriteTree::Node& node = tree_[id];
  const Slot start = node.lastSet == kNone ? value : winningSet(id, type);
  if (node.lastMerged == kNone || !node.number.restartAt(start)) {
    node.number = NumberMerge(start, type == kFloatType);
    node.lastMerged = kNone;
  }
  for (uint32_t at = node.lastMerged == kNone ? node.firstItem : tree_.item(node.lastMerged).next; at != kNone;
       at = tree_.item(at).next) {
    node.number.take(tree_.item(at).site->kind, tree_.item(at).value);
    node.lastMerged = at;
  }
  const std::optional<Slot> result = node.number.result();
  if (!result) {
    culprit_ = node.latest;
    throw totalTooLarge(state_, target(), type == kFloatType, placeOfFailure());
  }
  return std::exchange(value, *result) != *result;
}

bool TreeMerge::mergePart(NodeId child, TypeId type, Slot& value) {
  const Program& program = state_.program;
  const Slot key = tree_[child].key;
  const TypeKind kind = program.types[type].kind;
  const TypeId partType = program.partType(type, static_cast<uint32_t>(key));
  if (kind == TypeKind::List && static_cast<uint64_t>(key) >= sizeOf(value)) {
    culprit_ = tree_[child].latest;
    throw Fault(
        Code::IndexRange,
        fmt::format("index {} is outside `{}`, whose size is {}", key, describe(state_, target()), sizeOf(value)),
        placeOfFailure());
  }
  Cell* cell = own(value, type);
  Slot* part = nullptr;
  bool inserted = false;
  if (kind != TypeKind::Map) {
    part = cell->slots() + key;
  } else if (MapEntry* entry = findEntry(value, key)) {
    part = &entry->value;
  } else {
    const bool stringKey = cell->stringKeys;
    part = &insertRaw(value, {}, {key, state_.linked.zeroValue(partType)}).value;
    if (stringKey) hold(key);
    inserted = true;
  }
  path_.push_back(key);
  const bool changed = merge(child, partType, *part);
  path_.pop_back();
  return changed || inserted;
}

bool TreeMerge::removeKeys(NodeId node, Slot& map) {
  bool changed = false;
  forEachItem(node, WriteKind::Remove, [&](const WriteTree::Item& item) {
    if (findEntry(map, item.value) == nullptr) return;
    const Cell* cell = own(map, kNone);
    MapEntry* entry = findEntry(map, item.value);
    const MapEntry removed = *entry;
    eraseRaw(map, entry);
    if (cell->stringKeys) letGo(removed.key);
    if (cell->holdsCells) letGo(removed.value);
    changed = true;
  });
  return changed;
}

bool TreeMerge::removeItems(NodeId node, TypeId element, Slot& list) {
  // Sorted, with how many of each are still to go, so that many removes cost one pass.
  std::vector<std::pair<Slot, size_t>> wanted;
  forEachItem(node, WriteKind::Remove, [&](const WriteTree::Item& item) { wanted.emplace_back(item.value, 0); });
  if (wanted.empty() || sizeOf(list) == 0) return false;
  const auto less = [&](const auto& a, const auto& b) {
    return compareValues(state_.program, element, a.first, b.first) < 0;
  };
  std::sort(wanted.begin(), wanted.end(), less);
  for (const auto& removal : wanted) ++std::lower_bound(wanted.begin(), wanted.end(), removal, less)->second;

  std::vector<uint32_t> positions;
  for (uint32_t i = 0; i < sizeOf(list) && positions.size() < wanted.size(); ++i) {
    const std::pair<Slot, size_t> item{itemsOf(list)[i], 0};
    const auto found = std::lower_bound(wanted.begin(), wanted.end(), item, less);
    if (found == wanted.end() || found->second == 0 || less(item, *found)) continue;
    --found->second;
    positions.push_back(i);
  }
  if (positions.empty()) return false;

  Cell* cell = own(list, kNone);
  Slot* kept = cell->slots() + positions.front();
  for (size_t i = 0; i < positions.size(); ++i) {
    if (cell->holdsCells) letGo(cell->slots()[positions[i]]);
    const uint32_t end = i + 1 < positions.size() ? positions[i + 1] : cell->size;
    kept = std::copy(cell->slots() + positions[i] + 1, cell->slots() + end, kept);
  }
  cell->size -= static_cast<uint32_t>(positions.size());
  return true;
}

bool TreeMerge::addItems(NodeId node, TypeId type, Slot& list) {
  bool changed = false;
  forEachItem(node, WriteKind::Add, [&](const WriteTree::Item& item) {
    const bool holdsCells = own(list, type)->holdsCells;
    pushRaw(list, item.value);
    if (holdsCells) hold(item.value);
    changed = true;
  });
  return changed;
}

bool TreeMerge::merge(NodeId node, TypeId type, Slot& value) {
  const Type& described = state_.program.types[type];
  if (!described.onHeap()) return mergeNumber(node, type, value);
  bool changed = false;
  if (tree_[node].lastSet != kNone) {
    const Slot winner = winningSet(node, type);
    const bool watched = resolver_ != nullptr && state_.linked.columns[column_].tracked;
    changed = !watched || !equalValues(state_.program, type, value, winner);
    letGo(std::exchange(value, hold(winner)));
  }
  for (NodeId child = tree_[node].firstChild; child != kNone; child = tree_[child].nextSibling) {
    if (tree_[child].latest != kNone) changed = mergePart(child, type, value) || changed;
  }
  if (described.kind == TypeKind::List) {
    changed = removeItems(node, described.element, value) || changed;
    changed = addItems(node, type, value) || changed;
  } else if (described.kind == TypeKind::Map && value != 0) {
    changed = removeKeys(node, value) || changed;
    if (resolver_ != nullptr && asCell(value)->holders == Cell::kFrozen + 1) sortIfWorthwhile(asMapCell(value));
  }
  return changed;
}

}  // namespace pbml::vm
