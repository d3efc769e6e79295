#include "compiler/ide/views/players_terms.hpp"

#include <fmt/format.h>

#include "compiler/sema/calls/call_graph.hpp"
#include "core/library/hooks.hpp"

namespace pbml {

std::string typeInWords(const sema::Model& model, TypeId id) {
  const Type& type = model.program.types[id];
  switch (type.kind) {
    case TypeKind::Int:
    case TypeKind::Float: return "number";
    case TypeKind::Boolean: return "yes or no";
    case TypeKind::String: return "text";
    case TypeKind::List: return "list of " + typeInWords(model, type.element);
    case TypeKind::Map:
      return fmt::format("{} for each {}", typeInWords(model, type.element), typeInWords(model, type.key));
    default: return model.program.typeName(id);
  }
}

std::set<ConstantId> constantsOfTheRules(const sema::Model& model) {
  using sema::RoutineKind;
  const sema::CallGraph calls(model);
  std::vector<sema::RoutineId> starts;
  for (sema::RoutineId id = 0; id < model.routines.size(); ++id) {
    const RoutineKind kind = model.routines[id].kind;
    if (kind != RoutineKind::Function && kind != RoutineKind::Method && kind != RoutineKind::Test) starts.push_back(id);
  }
  for (const sema::ObjectInfo& object : model.objects) {
    for (const sema::MergedMethod& method : object.methods) {
      if (method.shown || method.hook == Hook::VisibleTo || method.hook == Hook::MustOrder)
        starts.push_back(method.routine);
    }
  }
  std::set<ConstantId> constants;
  for (const sema::RoutineId id : calls.routinesReached(std::move(starts))) {
    if (model.routines[id].tree == nullptr) continue;
    sema::forEachNode(*model.routines[id].tree, [&](const sema::Node& node) {
      if (node.is(Opcode::Constant)) constants.insert(node.first);
    });
  }
  return constants;
}

}  // namespace pbml
