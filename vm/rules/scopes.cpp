#include "vm/rules/scopes.hpp"

namespace pbml::vm {

void Scopes::open(Ref object, StateId state) {
  const ClassId type = state_.world.classOf(object);
  const ScopePlan& scope = state_.linked.classes[type].scope(state);
  if (state == kNone || scope.listed) {
    Membership& members = state_.world.membership(type, state);
    members.join(object);
    if (members.overgrown()) state_.world.members(type, state);
  }
  for (const HandlerPlan* handler : scope.handlers) votes_.noteArrival(*handler, object);
  for (const ListenerPlan* listener : scope.listeners) listeners_.opened(*listener, object);
  if (!scope.effects.empty()) state_.effects.scopeChanged(object, state, true);
}

void Scopes::close(Ref object, StateId state) {
  const ClassId type = state_.world.classOf(object);
  const ScopePlan& scope = state_.linked.classes[type].scope(state);
  state_.world.membership(type, state).noteDeparture();
  for (const HandlerPlan* handler : scope.handlers) votes_.noteDeparture(*handler);
  for (const ListenerPlan* listener : scope.listeners) listeners_.closed(*listener, object);
  if (!scope.effects.empty()) state_.effects.scopeChanged(object, state, false);
}

void Scopes::moved(Ref object) {
  state_.effects.moved(object);
  forEachActive(object, [&](StateId state) {
    for (const ListenerPlan* listener : state_.linked.classes[state_.world.classOf(object)].scope(state).listeners) {
      listeners_.enrol(*listener, object);
    }
  });
}

}  // namespace pbml::vm
