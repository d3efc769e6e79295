#include "vm/link/lanes.hpp"
#include "vm/load/translator.hpp"

namespace pbml::vm {

void Translator::loadAttribute(bool modified) {
  const MemberRefId member = current().first;
  const TypeId type = program_.members[member].type;
  bool isStat = false;
  bool isOwner = false;
  bool assigned = false;
  linked_.forEachColumn(member, [&](ColumnId column) {
    isStat = isStat || (modified && linked_.columns[column].feelsEffects());
    isOwner = modified && linked_.layout.columns()[column].field == kOwnerField;
    assigned = assigned || linked_.columns[column].assignedImmediately;
  });
  const Operand object = slotOperand(stack_.toSlot(stack_.top()));
  if (assigned && linked_.options.observable) stack_.emit({slow<ops::noteRead>, 0, 0, object, slotOperand(member)});
  if (isStat)
    return unary(slow<ops::loadStat>, type, slotOperand(member), static_cast<int32_t>(stack_.placeOf(stack_.size())));

  ColumnId column = linked_.members[member].soleColumn;
  // An assigned cell is not frozen until the commit, and the next assignment may let go of it.
  if (assigned && stack_.onHeap(type)) return unary(slow<ops::loadAssignedCell>, type, slotOperand(member));
  if (column == kNone)
    return unary(isOwner ? ops::loadOwner : ops::loadMember, type, slotOperand(member), 0, Keeping::Needless);
  if (isOwner) column = linked_.layout[linked_.layout.columns()[column].owner].effectiveOwner;
  stack_.pop();
  stack_.push({Mode::Attribute, {object.first, column}, type, Keeping::Needless, kNone, current().span});
}

WriteSite& Translator::addSite(MemberRefId member, const PathPlan& path, WriteKind kind) {
  const Type& written = program_.types[path.type];
  TypeId valueType = path.type;
  if (kind == WriteKind::Add || kind == WriteKind::Remove)
    valueType = written.kind == TypeKind::Map ? written.key : written.element;
  return linked_.sites.emplace_back(WriteSite{static_cast<uint32_t>(linked_.sites.size()), current().span, kind,
                                              program_.members[member].name, &linked_.members[member], &path, valueType,
                                              stack_.onHeap(valueType)});
}

void Translator::write() {
  const Place& place = program_.places[current().first];
  const TypeId type = program_.members[place.root].type;
  const PathPlan& path = planPath(type, place);
  const WriteSite& site = addSite(place.root, path, static_cast<WriteKind>(current().second));
  const ColumnId column = site.member->soleColumn;
  if (!optimize_ || linked_.options.observable || column == kNone || stack_.onHeap(type) ||
      linked_.columns[column].notesWrites()) {
    return onPlaces({slow<ops::write>, 0, 0, {}, Operand::ofPointer(&site)}, path.keyCount + 2, kVoidType);
  }
  const LaneKind kind = laneKindOf(site.kind, type);
  const uint32_t object = stack_.toSlot(stack_.top(2));
  const StackEntry& value = stack_[stack_.top()];
  stack_.emit({ops::writeToLane(kind, kind == LaneKind::Add && site.kind == WriteKind::DecBy, value.mode), object,
               static_cast<int32_t>(linked_.columns[column].lane(kind)), value.operand, slotOperand(site.id)},
              2, value.span);
  stack_.pop(2);
}

void Translator::goTo() {
  WriteSite& site = addSite(current().first, planPath(kBooleanType, {}), WriteKind::Set);
  site.destination = &linked_.members[current().second];
  onPlaces({slow<ops::write>, 0, 0, {}, Operand::ofPointer(&site)}, 1, kVoidType);
}

void Translator::pending() {
  const Place& place = program_.places[current().first];
  const PathPlan& path = planPath(program_.members[place.root].type, place);
  onPlaces({slow<ops::pending>, 0, 0, slotOperand(place.root), Operand::ofPointer(&path)}, path.keyCount + 1,
           path.type);
}

void Translator::emit() {
  const EventId event = current().first;
  onPlaces({slow<ops::emit>, 0, 0, slotOperand(event), Operand::ofPointer(&program_.ranges[current().second])},
           program_.events[event].parameters.size() + 1, kVoidType);
}

}  // namespace pbml::vm
