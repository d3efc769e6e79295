#include "vm/interp/visibility.hpp"

#include <algorithm>

namespace pbml::vm {

bool sees(Machine& machine, Ref player, Ref object) {
  if (object == kNull) return false;
  if (const Viewpoint* viewpoint = machine.state.viewpoint.get())
    return player == viewpoint->viewer && viewpoint->tables[machine.world.classOf(object)].inSight[rowOf(object)];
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

[[gnu::flatten]] std::vector<Ref> objectsInSight(Machine& machine, Ref player) {
  const int64_t allowance = machine.budget;
  std::vector<Ref> seen;
  for (ClassId type = 0; type < machine.linked.classes.size(); ++type) {
    for (const Ref object : machine.world.live(type)) {
      machine.budget = allowance;
      if (sees(machine, player, object)) seen.push_back(object);
    }
  }
  return seen;
}

const Mask* maskOf(Machine& machine, Ref player, Ref object) {
  const Class& declaration = machine.world.declarationOf(object);
  if (declaration.mask == kNone || machine.world.ownerOf(object) == player) return nullptr;
  const FunctionId condition = declaration.classShownWhen;
  if (condition != kNone && machine.call(machine.linked.routines[condition], {object, player}) != 0) return nullptr;
  return &machine.state.program.masks[declaration.mask];
}

bool seesMethod(Machine& machine, Ref player, Ref object, const Method& method) {
  if (!method.shown) return false;
  if (const Mask* mask = maskOf(machine, player, object)) {
    const Method* shown = mask->shape.findMethod(method.name);
    if (shown == nullptr || !shown->shown) return false;
  }
  return method.visibleWhen == kNone || machine.world.ownerOf(object) == player ||
         machine.call(machine.linked.routines[method.visibleWhen], {object, player}) != 0;
}

bool seesField(Machine& machine, Ref player, Ref object, FieldId field) {
  const Field& declared = machine.world.declarationOf(object).fields[field];
  if (declared.visibility == Visibility::Hidden || declared.kind == FieldKind::Trigger) return false;
  if (const Mask* mask = maskOf(machine, player, object);
      mask != nullptr && mask->shape.findField(declared.name) == kNone)
    return false;
  if (declared.visibility == Visibility::Public || machine.world.ownerOf(object) == player) return true;
  return declared.visibility == Visibility::PublicWhen &&
         machine.call(machine.linked.routines[declared.visibleWhen], {object, player}) != 0;
}

}  // namespace pbml::vm
