#include <algorithm>
#include <string>

#include "compiler/sema/declare/declare.hpp"
#include "compiler/sema/model/graph.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

/// The struct that a value of this type always holds, or `kNone`.
uint32_t structHeld(const Model& model, TypeId type) {
  const Type described = typeInfo(model, type);
  return described.kind == TypeKind::Struct ? described.declaration : kNone;
}

Routine& zeroRoutine(Model& model, const Struct& declared) {
  return model.routines[model.program.constants[declared.zero].initializer];
}

void checkContainment(Model& model) {
  const std::vector<Struct>& structs = model.program.structs;
  Graph holds(structs.size());
  for (uint32_t index = 0; index < structs.size(); ++index) {
    for (const StructField& field : structs[index].fields) {
      if (const uint32_t held = structHeld(model, field.type); held != kNone) holds[index].push_back(held);
    }
  }
  std::vector<uint32_t> depths(structs.size());
  for (const Component& component : components(holds)) {
    const uint32_t index = component.vertices.front();
    const Struct& first = structs[index];
    for (const uint32_t held : holds[index]) depths[index] = std::max(depths[index], depths[held] + 1);
    if (component.isCycle) {
      model.report(Code::Cycle, zeroRoutine(model, first).span, "the struct `{}` contains itself", first.name)
          .advise("hold it in a list, as `{}[]`, or make it a class", first.name);
      for (const uint32_t each : component.vertices) zeroRoutine(model, structs[each]).hasErrors = true;
    } else if (depths[index] == kMaxNesting) {
      model.report(Code::Limit, zeroRoutine(model, first).span, "structs are nested more than {} deep", kMaxNesting);
    }
  }
}

void buildZero(Model& model, const Struct& declared) {
  Routine& routine = zeroRoutine(model, declared);
  if (routine.hasErrors) return;
  const auto add = [&](Opcode opcode, TypeId type, uint32_t first, uint32_t second, NodeList children) {
    return &model.nodes.emplace_back(
        Node{NodeKind::Operation, opcode, type, first, second, routine.span, std::move(children)});
  };
  NodeList values;
  for (const StructField& field : declared.fields) {
    values.push_back(add(Opcode::Constant, field.type, model.intern.defaultOf(field), 0, {}));
  }
  const auto count = static_cast<uint32_t>(values.size());
  const Node* made = add(Opcode::MakeStruct, routine.result, routine.result, count, std::move(values));
  routine.tree = add(Opcode::ReturnValue, kVoidType, 0, 0, {made});
}

}  // namespace

SymbolId declareStruct(Model& model, ScopeId scope, const ast::Name& name, std::string_view doc) {
  const auto index = static_cast<uint32_t>(model.program.structs.size());
  const TypeId type = model.intern.type({TypeKind::Struct, index});
  Struct& added = model.program.structs.emplace_back();
  added.name = name.text;
  added.zero = model.addInitializer(added.name, name.span, {}, type, nullptr);
  return model.structSymbols.emplace_back(
      model.declare(scope, {SymbolKind::Struct, name.text, name.span, doc, type, index, model.addScope()}));
}

void finishStructs(Model& model) {
  checkContainment(model);
  for (const Struct& declared : model.program.structs) buildZero(model, declared);
}

}  // namespace pbml::sema
