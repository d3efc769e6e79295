#include "vm/interp/visibility.hpp"

#include <algorithm>

namespace pbml::vm {

bool sees(Machine& machine, Ref player, Ref object) {
  if (object == kNull) return false;
  if (machine.world.ownerOf(object) == player) return true;
  const ClassPlan& plan = machine.linked.classes[machine.world.classOf(object)];
  if (plan.visibleTo.routine != nullptr) {
    return machine.call(plan.visibleTo.select(machine.columns, object), {object, player}) != 0;
  }
  return plan.alwaysVisible ||
         std::any_of(plan.revealedWhen.begin(), plan.revealedWhen.end(), [&](FunctionId condition) {
           return machine.call(machine.linked.routines[condition], {object, player}) != 0;
         });
}

bool seesField(Machine& machine, Ref player, Ref object, FieldId field) {
  const Field& declared = machine.world.declarationOf(object).fields[field];
  if (declared.visibility == Visibility::Hidden || declared.kind == FieldKind::Trigger) return false;
  if (declared.visibility == Visibility::Public || machine.world.ownerOf(object) == player) return true;
  return declared.visibility == Visibility::PublicWhen &&
         machine.call(machine.linked.routines[declared.visibleWhen], {object, player}) != 0;
}

}  // namespace pbml::vm
