#include "vm/world/world.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "vm/link/linked.hpp"
#include "vm/value/fault.hpp"
#include "vm/value/list.hpp"
#include "vm/value/string.hpp"
#include "vm/world/numbering.hpp"

namespace pbml::vm {

World::World(const Image& image)
    : NotCopied(image.program(), image.layout(), image.linked().initialValues, image.program().hidesIds()),
      columns_(image.linked()),
      tables_(program_.classes.size()) {
  for (ClassId type = 0; type < tables_.size(); ++type) {
    tables_[type].members.resize(program_.classes[type].states.size() + 1);
  }
}

World::~World() { std::for_each(retired_.begin(), retired_.end(), drop); }

std::span<const Ref> World::live(ClassId type) const { return members(type, kNone); }

std::span<const Ref> World::members(ClassId type, StateId state) const {
  return tables_[type].members[state + 1].list([&](Ref object) { return isLive(object) && inState(object, state); });
}

Ref World::find(int64_t id) const {
  if (id < 0 || id > layout_.idLimit()) return kNull;
  for (ClassId type = 0; type < tables_.size(); ++type) {
    const std::span<const Ref> objects = live(type);
    const auto found = std::lower_bound(objects.begin(), objects.end(), layout_.makeRef(id, 0, 0));
    if (found != objects.end() && idOf(*found) == id) return *found;
  }
  return kNull;
}

std::span<const Ref> World::childrenOf(Ref object) const {
  return itemsOf(at(layout_[classOf(object)].children, object));
}

Ref World::enclosing(Ref object, ObjectTypeId type) const {
  while (object != kNull && !program_.isA(classOf(object), type)) object = parentOf(object);
  return object;
}

std::string World::describe(Ref object) const {
  if (object == kNull) return "null";
  const Class& declaration = declarationOf(object);
  std::string text = fmt::format("{}#{}", declaration.name, idOf(object));
  const FieldId name = declaration.findField("name");
  if (name == kNone || declaration.fields[name].type != kStringType || stageOf(object) == Stage::Vacant) return text;
  return stored(object, name) == 0 ? text : fmt::format("{} \"{}\"", text, asText(stored(object, name)));
}

Ref World::restoreObject(ClassId type, int64_t id) {
  const Ref object = place(type, id, Stage::Live);
  membership(type, kNone).join(object);
  return object;
}

void World::restoreField(Ref object, FieldId field, Slot value) {
  const ColumnId column = layout_[classOf(object)].column(field);
  const Slot old = std::exchange(at(column, object), value);
  if (!layout_.columns()[column].onHeap) return;
  freeze(value);
  drop(old);
}

Ref World::create(ClassId type) {
  const Ref object = place(type, nextId, Stage::New);
  if (hidesIds_ && type != kWorldClass) giveNumber(object, nextId);
  ++nextId;
  return object;
}

void World::giveNumber(Ref object, int64_t id) {
  const FieldId first = program_.classes[kWorldClass].numberField;
  at(layout_[classOf(object)].column(declarationOf(object).numberField), object) =
      numberForId(id, stored(layout_.worldRef(), first), static_cast<uint64_t>(stored(layout_.worldRef(), first + 1)));
}

void World::hideIds(int64_t firstHidden, uint64_t key) {
  const FieldId first = program_.classes[kWorldClass].numberField;
  if (stored(layout_.worldRef(), first) <= 0) {
    restoreField(layout_.worldRef(), first, firstHidden);
    restoreField(layout_.worldRef(), first + 1, static_cast<Slot>(key));
  }
  for (ClassId type = 0; type < tables_.size(); ++type) {
    for (const Ref object : live(type)) {
      if (type != kWorldClass && numberOf(object) <= 0) giveNumber(object, idOf(object));
    }
  }
}

Ref World::place(ClassId type, int64_t id, Stage stage) {
  if (id < 0 || id > layout_.idLimit()) {
    throw Fault(Code::Limit, fmt::format("the game has used all {} of its object ids", layout_.idLimit()));
  }
  Table& table = tables_[type];
  uint32_t row = 0;
  if (!table.vacancies.empty()) {
    row = table.vacancies.pop();
  } else {
    table.stages.growTo(rowCount(type) + size_t{1}, Stage::Vacant);
    row = columns_.addRow(type);
  }
  PBML_ASSERT(table.stages[row] == Stage::Vacant, "A new object takes a vacant row.");
  table.stages[row] = stage;
  const ClassLayout& layout = layout_[type];
  for (const ColumnId column : layout.columns) columns()[column][row] = initialValues_[column];
  return columns()[layout.self][row] = layout_.makeRef(id, type, row);
}

void World::vacate(Ref object) {
  const ClassId type = classOf(object);
  setStage(object, Stage::Vacant);
  for (const ColumnId column : layout_[type].columns) {
    const ColumnInfo& info = layout_.columns()[column];
    // A test may still read the row, so a struct must not be left empty.
    const Slot old = std::exchange(at(column, object), info.onHeap ? initialValues_[column] : 0);
    if (info.onHeap) retire(old);
  }
  if (!pinned) tables_[type].vacancies.push(rowOf(object));
}

void World::retire(Slot cell) {
  if (cell != 0) retired_.push(cell);
}

void World::dropRetired() {
  if (pinned) return;
  std::for_each(retired_.begin(), retired_.end(), drop);
  retired_.clear();
}

}  // namespace pbml::vm
