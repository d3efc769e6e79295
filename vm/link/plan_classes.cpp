#include <algorithm>
#include <iterator>
#include <map>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "core/library/hooks.hpp"
#include "vm/link/linked.hpp"

namespace pbml::vm {
namespace {

struct MemberNames {
  std::unordered_map<std::string_view, FieldId> fields;
  std::unordered_map<std::string_view, const Method*> methods;
};

std::vector<MemberNames> indexMemberNames(const Program& program) {
  std::vector<MemberNames> names(program.classes.size());
  for (ClassId type = 0; type < names.size(); ++type) {
    const Class& declaration = program.classes[type];
    for (FieldId field = 0; field < declaration.fields.size(); ++field) {
      names[type].fields.emplace(declaration.fields[field].name, field);
    }
    for (const Method& method : declaration.methods) names[type].methods.emplace(method.name, &method);
  }
  return names;
}

MemberPlan resolveMember(const Linked& linked, const std::vector<MemberNames>& names, const MemberRef& member) {
  MemberPlan plan;
  const std::vector<ClassId>& receivers = linked.program.objectTypes[member.receiver].classes;
  if (receivers.empty()) return plan;
  plan.firstClass = receivers.front();
  const size_t span = receivers.back() - receivers.front() + 1;
  if (member.parameterCount == 0) {
    plan.columns.assign(span, kNone);
    for (const ClassId type : receivers) {
      plan.columns[type - plan.firstClass] = linked.layout[type].column(names[type].fields.at(member.name));
    }
    if (span == 1) plan.soleColumn = plan.columns.front();
    return plan;
  }
  plan.methods.resize(span);
  bool uniform = true;
  for (const ClassId type : receivers) {
    Dispatch& dispatch = plan.methods[type - plan.firstClass];
    dispatch = linked.dispatchOf(type, *names[type].methods.at(member.name));
    uniform = uniform && dispatch.overrides.empty() && dispatch.routine == plan.methods.front().routine;
  }
  if (uniform) plan.soleRoutine = plan.methods.front().routine;
  return plan;
}

void collectReferents(const Program& program, TypeId id, std::vector<TypeId>& seen, std::vector<ObjectTypeId>& found) {
  if (std::find(seen.begin(), seen.end(), id) != seen.end()) return;
  seen.push_back(id);
  const Type& type = program.types[id];
  if (type.kind == TypeKind::Object) found.push_back(type.declaration);
  if (type.kind == TypeKind::Map) collectReferents(program, type.key, seen, found);
  if (type.kind == TypeKind::Map || type.kind == TypeKind::List) collectReferents(program, type.element, seen, found);
  if (type.kind != TypeKind::Struct) return;
  for (const StructField& field : program.structs[type.declaration].fields) {
    collectReferents(program, field.type, seen, found);
  }
}

/// Those in which a state stands at any depth, outermost first. That is `kNone`, the class's body.
std::vector<StateId> statesRound(const Class& declaration, StateId state) {
  std::vector<StateId> outers;
  while (state != kNone) outers.push_back(state = declaration.states[state].outer);
  std::ranges::reverse(outers);
  return outers;
}

/// Keeps the blocks in canonical order, except that each waits for those that must precede it. `takeEarlier` gives
/// those for a state, but need not give any twice.
template <typename TakeEarlier>
std::vector<Block> inRunningOrder(const std::vector<Block>& blocks, TakeEarlier takeEarlier) {
  std::vector<Block> ordered;
  std::vector<bool> placed(blocks.size());
  const auto place = [&](size_t block, auto& again) -> void {
    if (placed[block]) return;
    placed[block] = true;
    for (const size_t other : takeEarlier(blocks[block].state)) again(other, again);
    ordered.push_back(blocks[block]);
  };
  for (size_t block = 0; block < blocks.size(); ++block) place(block, place);
  return ordered;
}

std::vector<Block> entersOuterFirst(const Class& declaration) {
  std::map<StateId, std::vector<size_t>> own;
  for (size_t block = 0; block < declaration.enters.size(); ++block)
    own[declaration.enters[block].state].push_back(block);
  return inRunningOrder(declaration.enters, [&](StateId state) {
    std::vector<size_t> earlier;
    for (const StateId outer : statesRound(declaration, state))
      std::ranges::copy(std::exchange(own[outer], {}), std::back_inserter(earlier));
    return earlier;
  });
}

std::vector<Block> exitsInnerFirst(const Class& declaration) {
  std::map<StateId, std::vector<size_t>> within;
  for (size_t block = 0; block < declaration.exits.size(); ++block) {
    for (const StateId outer : statesRound(declaration, declaration.exits[block].state)) within[outer].push_back(block);
  }
  return inRunningOrder(declaration.exits, [&](StateId state) { return std::exchange(within[state], {}); });
}

void planStates(Linked& linked, ClassId type) {
  const Class& declaration = linked.program.classes[type];
  ClassPlan& plan = linked.classes[type];
  plan.scopes.resize(declaration.states.size() + 1);
  for (StateId id = 0; id < declaration.states.size(); ++id) {
    const State& state = declaration.states[id];
    ScopePlan& scope = plan.scope(id);
    scope.column = linked.layout[type].column(state.field);
    scope.announced = linked.layout.addColumn(type);
    plan.scope(state.outer).inner.push_back(id);
    if (state.condition == kNone) continue;
    scope.condition = static_cast<uint32_t>(linked.conditions.size());
    linked.conditions.push_back({type, id, &linked.routines[state.condition]});
    plan.scope(state.outer).listed = true;
  }
  plan.enters = entersOuterFirst(declaration);
  plan.exits = exitsInnerFirst(declaration);
}

void planActors(Linked& linked, ClassId type) {
  const Class& declaration = linked.program.classes[type];
  ClassPlan& plan = linked.classes[type];
  for (uint32_t index = 0; index < declaration.handlers.size(); ++index) {
    const Handler& handler = declaration.handlers[index];
    linked.handlers.push_back({static_cast<uint32_t>(linked.handlers.size()), type, index, handler.state, handler.step,
                               linked.dispatchOf(type, handler.method)});
    linked.steps[handler.step].handlers.push_back(&linked.handlers.back());
    plan.scope(handler.state).handlers.push_back(&linked.handlers.back());
    plan.scope(handler.state).listed = true;
  }
  for (const Listener& listener : declaration.listeners) {
    linked.listeners.push_back({static_cast<uint32_t>(linked.listeners.size()), type,
                                static_cast<uint32_t>(&listener - declaration.listeners.data()), listener.state,
                                listener.event, &linked.routines[listener.function], listener.instead,
                                listener.survives,
                                listener.condition == kNone ? nullptr : &linked.routines[listener.condition]});
    (listener.instead ? linked.replacersByEvent : linked.listenersByEvent)[listener.event].push_back(
        &linked.listeners.back());
    linked.hasReplacers = linked.hasReplacers || listener.instead;
    plan.scope(listener.state).listeners.push_back(&linked.listeners.back());
    plan.scope(listener.state).listed = true;
  }
  for (const Command& command : declaration.commands) {
    if (command.step != kNone) linked.steps[command.step].hasCommands = true;
  }
}

void planFields(Linked& linked, ClassId type) {
  const Class& declaration = linked.program.classes[type];
  ClassPlan& plan = linked.classes[type];
  if (const Method* method = declaration.findHook(Hook::VisibleTo)) plan.visibleTo = linked.dispatchOf(type, *method);
  for (const Method& method : declaration.methods) {
    if (method.visibleWhen != kNone) plan.revealedWhen.push_back(method.visibleWhen);
    plan.alwaysVisible = plan.alwaysVisible || (method.shown && method.visibleWhen == kNone);
  }
  for (FieldId id = 0; id < declaration.fields.size(); ++id) {
    const Field& field = declaration.fields[id];
    if (field.visibility == Visibility::PublicWhen) plan.revealedWhen.push_back(field.visibleWhen);
    if (id == kParentField || id == kOwnerField) continue;
    if (field.visibility == Visibility::Public) plan.alwaysVisible = true;
    if (!linked.referents[field.type].empty()) plan.referenceColumns.push_back(linked.layout[type].column(id));
  }
}

}  // namespace

void planClasses(Linked& linked) {
  for (ClassId type = 0; type < linked.program.classes.size(); ++type) {
    linked.parentColumns.push_back(linked.layout[type].column(kParentField));
    linked.ownerColumns.push_back(linked.layout[type].effectiveOwner);
  }
  const Program& program = linked.program;
  const std::vector<MemberNames> names = indexMemberNames(program);
  for (const MemberRef& member : program.members) linked.members.push_back(resolveMember(linked, names, member));

  linked.referents.resize(program.types.size());
  for (TypeId type = 0; type < program.types.size(); ++type) {
    std::vector<TypeId> seen;
    collectReferents(program, type, seen, linked.referents[type]);
  }

  linked.classes.resize(program.classes.size());
  linked.steps.resize(program.steps.size());
  linked.listenersByEvent.resize(program.events.size());
  linked.replacersByEvent.resize(program.events.size());
  for (ClassId type = 0; type < program.classes.size(); ++type) {
    planStates(linked, type);
    planActors(linked, type);
    planFields(linked, type);
  }
  for (ColumnId& clock : linked.clocks) clock = linked.layout.addColumn(kWorldClass);
}

}  // namespace pbml::vm
