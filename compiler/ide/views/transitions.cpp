#include "compiler/ide/views/transitions.hpp"

#include <fmt/format.h>

#include "compiler/ide/views/excerpt.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml {

namespace {

void addTransitions(const sema::Model& model, Transitions& transitions, const sema::Routine& routine,
                    sema::RoutineId trigger = kNone) {
  if (routine.tree == nullptr) return;
  std::string cause = routine.name.substr(routine.name.rfind('.') + 1);
  if (routine.kind == sema::RoutineKind::Command) cause = "command " + cause;
  if (trigger != kNone) cause += fmt::format(" ({})", excerpt(model, model.routines[trigger].span));
  const std::vector<MemberRef>& members = model.program.members;
  sema::forEachNode(*routine.tree, [&](const sema::Node& node) {
    if (node.is(Opcode::Goto)) transitions[{members[node.first].name, members[node.second].name, true}].insert(cause);
    if (!node.is(Opcode::Write) || !node.children[0]->is(Opcode::LoadLocal) || node.children[0]->first != 0) return;
    const sema::Attribute& written = sema::attributeOf(model, model.program.places[node.first].root);
    if (written.kind != FieldKind::State) return;
    std::string_view verb = "sets";
    if (sema::isLiteral(model, *node.children.back(), true)) verb = "starts";
    if (sema::isLiteral(model, *node.children.back(), false)) {
      transitions[{written.name, "", false}].insert(cause + " ends it");
      return;
    }
    transitions[{routine.home.state, written.name, false}].insert(fmt::format("{} {} it", cause, verb));
  });
}

}  // namespace

Transitions findTransitions(const sema::Model& model, const sema::ObjectInfo& object) {
  Transitions transitions;
  for (const sema::MergedMethod& method : object.methods)
    addTransitions(model, transitions, model.routines[method.routine]);
  for (const sema::Ancestor& ancestor : object.lineage) {
    const sema::OwnMembers& own = model.objects[ancestor.type].own;
    for (const sema::EventListener& listener : own.listeners)
      addTransitions(model, transitions, model.routines[listener.routine]);
    for (const sema::EnterOrExit& block : own.entersAndExits)
      addTransitions(model, transitions, model.routines[block.routine], block.trigger);
  }
  return transitions;
}

}  // namespace pbml
