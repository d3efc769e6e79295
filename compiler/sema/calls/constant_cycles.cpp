#include <algorithm>

#include "compiler/sema/calls/calls.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

/// The constants whose values a node needs: one that it names, and the struct that a missing key reads as.
std::vector<ConstantId> constantsNeeded(const Model& model, const Routine& routine, const Node& node) {
  const Program& program = model.program;
  if (node.is(Opcode::Constant)) return {node.first};
  std::vector<ConstantId> needed;
  const auto noteLookup = [&](TypeId collection) {
    const Type whole = typeInfo(model, collection);
    const Type part = typeInfo(model, whole.element);
    if (whole.kind == TypeKind::Map && part.kind == TypeKind::Struct)
      needed.push_back(program.structs[part.declaration].zero);
  };
  if (node.is(Opcode::MapValue)) noteLookup(node.children[0]->type);
  if (node.is(Opcode::StorePart) || node.is(Opcode::CallMutator)) {
    const Place& place = program.places[node.is(Opcode::StorePart) ? node.first : node.second];
    TypeId type = routine.locals[place.root];
    for (const uint32_t step : place.path) {
      if (type == kErrorType) break;
      noteLookup(type);
      type = program.partType(type, step);
    }
  }
  return needed;
}

Graph needsOf(const Model& model, const CallGraph& calls) {
  Graph needs = calls.callees();
  for (RoutineId id = 0; id < model.routines.size(); ++id) {
    const Routine& routine = model.routines[id];
    if (routine.tree == nullptr) continue;
    forEachNode(*routine.tree, [&](const Node& node) {
      for (const ConstantId constant : constantsNeeded(model, routine, node)) {
        const RoutineId initializer = model.program.constants[constant].initializer;
        if (initializer != kNone) needs[id].push_back(initializer);
      }
    });
  }
  return needs;
}

void reportConstantCycle(Model& model, const Component& circle) {
  std::vector<const Routine*> members;
  for (const uint32_t vertex : circle.vertices) {
    if (vertex < model.routines.size()) members.push_back(&model.routines[vertex]);
  }
  const auto blamed = std::find_if(members.begin(), members.end(), [](const Routine* routine) {
    return routine->kind == RoutineKind::Initializer && routine->value != nullptr;
  });
  if (blamed == members.end()) return;
  Remarks remarks = model.report(Code::Cycle, (*blamed)->span, "the value of `{}` depends on itself", (*blamed)->name);
  members.erase(blamed);
  constexpr size_t kMostShown = 4;
  members.resize(std::min(members.size(), kMostShown));
  for (const Routine* member : members) remarks.note(member->span, fmt::format("by way of `{}`", member->name));
  remarks.advise("give one of these a value that does not need the others");
}

}  // namespace

void checkConstantCycles(Model& model, const CallGraph& calls) {
  for (const Component& component : components(needsOf(model, calls))) {
    if (component.isCycle) reportConstantCycle(model, component);
  }
}

}  // namespace pbml::sema
