#include "vm/rules/families.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "vm/value/list.hpp"
#include "vm/world/children.hpp"

namespace pbml::vm {

void Families::applyWrites(std::span<const Change> changes, Journals journals) {
  const auto fieldOf = [&](const Change& change) { return world_.layout().columns()[change.column].field; };
  moved.clear();
  orphans.clear();
  formerOwners_.clear();
  reparented_.clear();
  for (const Change& change : changes) {
    if (fieldOf(change) == kParentField) reparented_.push(change);
  }
  if (!reparented_.empty()) dropCycles(journals);

  for (const Change& change : reparented_) {
    const Stage stage = world_.stageOf(change.object);
    if (stage == Stage::New || stage == Stage::Dying) continue;
    if (change.old != kNull) untidy_.push(change.old);
    attach(change.object);
  }
  for (const Ref object : state_.immediates.born) attach(object);
  tidy();

  for (const Change& change : changes) {
    if (fieldOf(change) <= kOwnerField) forgetOwners(change.object);
  }
  for (size_t i = 0; i < moved.size(); ++i) {
    resolveOwner(moved[i]);
    if (world_.ownerOf(moved[i]) != formerOwners_[i]) state_.triggers.noteChange(ownerColumn(moved[i]), moved[i]);
  }
}

/// Drops every write on a cycle, which favours nobody. An old parent can close another cycle, so it goes round again.
void Families::dropCycles(Journals journals) {
  std::unordered_map<Ref, Ref> oldParents;
  for (const Change& change : reparented_) oldParents.emplace(change.object, change.old);
  std::unordered_map<Ref, size_t> firstReachedBy;
  for (bool found = true; std::exchange(found, false); firstReachedBy.clear()) {
    for (size_t walk = 0; walk < reparented_.size(); ++walk) {
      Ref at = reparented_[walk].object;
      while (at != kNull && firstReachedBy.emplace(at, walk).second) at = world_.parentOf(at);
      if (at == kNull || firstReachedBy[at] != walk) continue;
      const Ref start = at;
      do {
        const Ref next = world_.parentOf(at);
        if (const auto write = oldParents.find(at); write != oldParents.end() && write->second != next) {
          if (!std::exchange(found, true)) warnOfCycle(at, journals);
          parentSlot(at) = write->second;
        }
        at = next;
      } while (at != start);
    }
  }
}

void Families::warnOfCycle(Ref object, Journals journals) {
  const Linked& linked = state_.linked;
  const LaneId lane = linked.columns[linked.layout[world_.classOf(object)].column(kParentField)].lane(LaneKind::Set);
  Span span;
  for (const Journal* journal : journals) {
    for (const LaneEntry& entry : journal->lanes[lane].entries()) {
      if (entry.row() == rowOf(object) && entry.value == world_.parentOf(object)) span = linked.sites[entry.site].span;
    }
  }
  state_.warn({Code::FamilyCycle, span,
               fmt::format("making {} the parent of {} would make it its own ancestor, so the write is dropped",
                           world_.describe(world_.parentOf(object)), world_.describe(object))});
}

void Families::attach(Ref child) {
  const Ref parent = world_.parentOf(child);
  if (parent == kNull) return;
  if (const Stage stage = world_.stageOf(parent); stage == Stage::Dying || stage == Stage::Vacant)
    return orphans.push(child);
  Slot& children = world_.at(childrenColumn(parent), parent);
  if (sizeOf(children) != 0 && !SiblingOrder{world_.layout()}(itemsOf(children).back(), child)) untidy_.push(parent);
  pushRaw(children, child);
  state_.triggers.noteChange(childrenColumn(parent), parent);
}

void Families::remove(Ref object) {
  const Ref parent = world_.parentOf(object);
  if (parent != kNull && (untidy_.empty() || untidy_.back() != parent)) untidy_.push(parent);
}

void Families::tidy() {
  if (untidy_.empty()) return;
  for (const Ref parent : sortedAndUnique(untidy_)) {
    const Slot list = world_.at(childrenColumn(parent), parent);
    if (list == 0) continue;
    const std::span<Slot> children = itemsOf(list);
    auto end = std::remove_if(children.begin(), children.end(), [&](Ref child) {
      return world_.stageOf(child) == Stage::Dying || world_.parentOf(child) != parent;
    });
    const SiblingOrder order{world_.layout()};
    const auto middle = std::is_sorted_until(children.begin(), end, order);
    std::sort(middle, end, order);
    std::inplace_merge(children.begin(), middle, end, order);
    end = std::unique(children.begin(), end);
    asCell(list)->size = static_cast<uint32_t>(end - children.begin());
    state_.triggers.noteChange(childrenColumn(parent), parent);
  }
  untidy_.clear();
}

void Families::forgetOwners(Ref root) {
  const auto forget = [&](Ref object) {
    if (world_.ownerOf(object) == kUnknownOwner) return;
    moved.push(object);
    formerOwners_.push(std::exchange(world_.at(ownerColumn(object), object), kUnknownOwner));
  };
  size_t next = moved.size();
  for (forget(root); next < moved.size(); ++next) {
    for (const Ref child : world_.childrenOf(moved[next])) forget(child);
  }
}

void Families::resolveOwner(Ref object) {
  lineage_.clear();
  for (; object != kNull && world_.ownerOf(object) == kUnknownOwner; object = world_.parentOf(object)) {
    // Marked as null for now, so that a walk round a cycle ends.
    world_.at(ownerColumn(object), object) = kNull;
    lineage_.push(object);
  }
  if (object != kNull && std::find(lineage_.begin(), lineage_.end(), object) != lineage_.end()) {
    throw Fault(Code::FamilyCycle, world_.describe(object) + " is its own ancestor");
  }
  Ref inherited = object == kNull ? kNull : world_.ownerOf(object);
  while (!lineage_.empty()) {
    const Ref heir = lineage_.pop();
    const Ref own = world_.classOf(heir) == kPlayerClass ? heir : world_.stored(heir, kOwnerField);
    if (own != kNull) inherited = own;
    world_.at(ownerColumn(heir), heir) = inherited;
  }
}

void Families::rebuild() {
  const size_t classCount = state_.linked.classes.size();
  for (ClassId type = 0; type < classCount; ++type) {
    const ClassLayout& layout = world_.layout()[type];
    for (const Ref object : world_.live(type)) {
      const bool isRoot = world_.at(layout.column(kParentField), object) == kNull && type != kPlayerClass;
      world_.at(layout.effectiveOwner, object) = isRoot ? world_.at(layout.column(kOwnerField), object) : kUnknownOwner;
      if (!isRoot) moved.push(object);
    }
  }
  for (const Ref object : moved) {
    resolveOwner(object);
    attach(object);
  }
  tidy();
}

}  // namespace pbml::vm
