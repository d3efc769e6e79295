#include <fmt/format.h>

#include "compiler/input/parsed_world.hpp"
#include "compiler/sema/bodies/statements.hpp"

namespace pbml::sema {

namespace {

/// Null after an error.
const ast::Expr* parseProbe(Model& model, const Probe& probe, Span statement) {
  auto& sources = model.program.sources.files;
  const ast::File& file = *model.probeFiles.emplace_back(parseBytes(
      static_cast<FileId>(sources.size()), "<expression>", fmt::format("const int probe = (\n{}\n);", probe.text)));
  sources.push_back(file.source);
  const auto* constant = file.declarations.size() == 1 ? file.declarations.front()->as<ast::Const>() : nullptr;
  if (constant != nullptr && file.diagnostics.empty()) return constant->value;
  model.report(Code::Syntax, statement, "this is not an expression");
  return nullptr;
}

/// It becomes a routine of its own, so that its purity is checked like any other's.
const Node* callProbe(Body& outer, const Probe& probe, NodeList arguments, Span span) {
  Model& model = outer.model();
  const ast::Expr* expression = parseProbe(model, probe, span);
  if (expression == nullptr) return outer.error(span);
  const RoutineId id =
      model.addRoutine({.kind = RoutineKind::Probe, .name = "the expression", .span = span, .home = outer.home()});
  Routine& routine = model.routines[id];
  Body body(model, routine, outer.files());
  const Body::Block parameters(body, span);
  if (routine.hasSelf()) body.temporary(outer.routine().locals.front());
  for (const SymbolId local : outer.localsInScope()) {
    const Symbol symbol = model.symbols[local];
    const RoutineParameter& parameter =
        routine.parameters.emplace_back(RoutineParameter{{symbol.name, symbol.span}, symbol.type});
    body.declareLocal(parameter.name, parameter.type, SymbolKind::Parameter);
  }
  const Node* value = probe.isCondition ? checkAs(body, *expression, kBooleanType) : checkValue(body, *expression);
  routine.result = value->type;
  routine.tree = body.operation(Opcode::ReturnValue, kVoidType, span, {value});
  return outer.operation(Opcode::Call, value->type, span, std::move(arguments), {id});
}

}  // namespace

const Node* announceStatement(Body& body, Span span) {
  NodeList locals;
  if (body.routine().hasSelf()) locals.push_back(body.load(0, span));
  for (const SymbolId local : body.localsInScope())
    locals.push_back(body.load(body.model().symbols[local].index, span));
  const Node* reach = body.operation(Opcode::Reach, kBooleanType, span, locals, {static_cast<uint32_t>(locals.size())});
  const std::map<Span, Probe>& probes = body.model().debugging->probes;
  const auto probe = probes.find(span);
  if (probe == probes.end()) return body.operation(Opcode::Pop, kVoidType, span, {reach});
  const Node* value = callProbe(body, probe->second, std::move(locals), span);
  return body.node(NodeKind::Choice, kVoidType, span,
                   {reach, body.operation(Opcode::Reveal, kVoidType, span, {value})});
}

}  // namespace pbml::sema
