#include "vm/world/immediates.hpp"

#include <algorithm>

namespace pbml::vm {

Immediates::~Immediates() {
  keepOrder();
  seal();
  for (const Assignment& original : originals_) {
    if (onHeap(original.column)) drop(original.old);
  }
}

Ref Immediates::create(ClassId type, std::span<const FieldId> fields, const Slot* values) {
  const Ref object = world_.create(type);
  born.push(object);
  const ClassLayout& layout = linked_.layout[type];
  bool givesState = false;
  for (size_t i = 0; i < fields.size(); ++i) {
    const ColumnId column = layout.column(fields[i]);
    world_.at(column, object) = onHeap(column) ? freeze(values[i]) : values[i];
    givesState = givesState || linked_.columns[column].state != kNone;
  }
  if (givesState) settleStates(object, fields);

  Ref owner = type == kPlayerClass ? object : world_.at(layout.column(kOwnerField), object);
  const Ref parent = world_.at(layout.column(kParentField), object);
  if (owner == kNull && parent != kNull) owner = world_.ownerOf(parent);
  world_.at(layout.effectiveOwner, object) = owner;
  return object;
}

void Immediates::settleStates(Ref object, std::span<const FieldId> given) {
  const ClassLayout& layout = linked_.layout[world_.classOf(object)];
  for (const State& state : world_.declarationOf(object).states) {
    Slot& active = world_.at(layout.column(state.field), object);
    if (std::find(given.begin(), given.end(), state.field) == given.end()) active = static_cast<Slot>(state.initial);
    if (!world_.inState(object, state.outer)) active = 0;
  }
}

void Immediates::createDevices(Ref parent) {
  for (const Device& device : world_.declarationOf(parent).devices) createDevice(parent, device);
}

void Immediates::createDevice(Ref parent, const Device& device) {
  std::vector<FieldId> fields{kParentField};
  std::vector<Slot> values{parent};
  for (const auto& [field, constant] : device.values) {
    fields.push_back(field);
    values.push_back(linked_.constants[constant]);
  }
  const Ref child = create(device.type, fields, values.data());
  world_.at(linked_.layout[world_.classOf(parent)].column(device.field), parent) = child;
  createDevices(child);
}

void Immediates::assign(ColumnId column, Ref object, Slot value) {
  originals_.reserve(originals_.size() + 1);
  orderLog_.reserve(orderLog_.size() + 1);
  RowMarks& assigned = assigned_[column];
  assigned.cover(rowOf(object) + size_t{1});

  const Slot old = std::exchange(world_.at(column, object), value);
  if (assigned.insert(rowOf(object))) {
    originals_.pushUnchecked({column, kNone, object, old});
  } else if (inOrder_) {
    orderLog_.pushUnchecked({column, kNone, object, old});
  } else if (onHeap(column)) {
    release(old);
  }
  unshared_ = unshared_ || onHeap(column);
  effects_.aimChanged(column, object);
}

bool Immediates::tryAppend(ColumnId column, Ref object, std::span<const Slot> items) {
  Slot& list = world_.at(column, object);
  if (list == 0 || asCell(list)->holders != 1) return false;
  if (inOrder_) orderLog_.push({column, sizeOf(list), object, 0});
  appendItems(list, items, asCell(list)->holdsCells);
  return true;
}

Immediates::Mark Immediates::beginOrder() {
  inOrder_ = true;
  return {originals_.size(), born.size()};
}

void Immediates::keepOrder() {
  for (const Assignment& assignment : orderLog_) {
    if (onHeap(assignment.column)) release(assignment.old);
  }
  orderLog_.clear();
  inOrder_ = false;
}

void Immediates::undoOrder(Mark mark) {
  while (!orderLog_.empty()) {
    const Assignment assignment = orderLog_.pop();
    Slot& slot = world_.at(assignment.column, assignment.object);
    if (assignment.oldSize != kNone) {
      Cell* list = unshare(slot);
      if (list->holdsCells) std::for_each(list->slots() + assignment.oldSize, list->slots() + list->size, release);
      list->size = assignment.oldSize;
      continue;
    }
    const Slot undone = std::exchange(slot, assignment.old);
    if (onHeap(assignment.column)) release(undone);
    effects_.aimChanged(assignment.column, assignment.object);
  }
  inOrder_ = false;
  undoTo(mark);
}

void Immediates::undoTo(Mark mark) {
  while (originals_.size() > mark.originals) {
    const Assignment original = originals_.pop();
    const Slot undone = std::exchange(world_.at(original.column, original.object), original.old);
    assigned_[original.column].erase(rowOf(original.object));
    if (onHeap(original.column)) sealed_ ? world_.retire(undone) : release(undone);
    effects_.aimChanged(original.column, original.object);
  }
  sealed_ = false;
  while (born.size() > mark.born) {
    world_.nextId = world_.idOf(born.back());
    world_.vacate(born.pop());
  }
}

void Immediates::share() {
  if (!std::exchange(unshared_, false)) return;
  for (const Assignment& original : originals_) {
    if (onHeap(original.column)) world_.retire(freeze(world_.at(original.column, original.object)));
  }
}

void Immediates::seal() {
  if (std::exchange(sealed_, true)) return;
  for (const Assignment& original : originals_) {
    if (onHeap(original.column)) freeze(world_.at(original.column, original.object));
  }
}

void Immediates::commit(Triggers& triggers) {
  while (!originals_.empty()) {
    const Assignment original = originals_.pop();
    assigned_[original.column].erase(rowOf(original.object));
    if (world_.at(original.column, original.object) != original.old)
      triggers.noteChange(original.column, original.object);
    if (onHeap(original.column)) world_.retire(original.old);
  }
  sealed_ = unshared_ = false;
}

}  // namespace pbml::vm
