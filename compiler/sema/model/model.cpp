#include "compiler/sema/model/model.hpp"

#include <utility>

namespace pbml::sema {
namespace {

/// Innermost first.
std::vector<ScopeId> globalScopes(const Home& home) {
  std::vector<ScopeId> chain;
  if (home.library != kNone) chain.push_back(home.library);
  if (!home.standard) chain.push_back(kWorldScope);
  chain.push_back(kStandardScope);
  return chain;
}

}  // namespace

Model::Model(bool indexed) : symbols(indexed), scopes(kPlayerScope + 1), keepsIndex(indexed) {
  intern.scalar(kBooleanType, 0);
  intern.scalar(kBooleanType, 1);
}

ScopeId Model::addScope() {
  scopes.emplace_back();
  return static_cast<ScopeId>(scopes.size() - 1);
}

RoutineId Model::addRoutine(Routine routine) {
  routines.push_back(std::move(routine));
  return static_cast<RoutineId>(routines.size() - 1);
}

ConstantId Model::addInitializer(std::string name, Span span, const Home& home, TypeId type, const ast::Expr* value) {
  const auto constant = static_cast<ConstantId>(program.constants.size());
  const RoutineId routine = addRoutine({.kind = RoutineKind::Initializer,
                                        .name = std::move(name),
                                        .span = span,
                                        .home = home,
                                        .result = type,
                                        .value = value,
                                        .constant = constant});
  program.constants.push_back({.type = type, .initializer = routine});
  return constant;
}

SymbolId Model::declare(ScopeId scope, const Symbol& symbol) {
  const SymbolId id = symbols.add(symbol);
  const auto [entry, isNew] = scopes[scope].symbols.try_emplace(symbol.name, id);
  if (!isNew) {
    const Symbol& earlier = symbols[entry->second];
    const bool overloads = symbol.kind == SymbolKind::Function && earlier.kind == SymbolKind::Function;
    report.duplicate({symbol.name, symbol.span}, earlier.span)
        .advise("{}give this one another name", overloads ? "there is no overloading: " : "");
  }
  return id;
}

SymbolId Model::findGlobal(const Home& home, std::string_view name) const {
  for (const ScopeId scope : globalScopes(home)) {
    if (const SymbolId found = scopes[scope].find(name); found != kNone) return found;
    if (scopes[scope].lost.contains(name)) break;
  }
  return kNone;
}

bool Model::mayBeGlobal(const Home& home, std::string_view name) const {
  return incomplete || scopes[kWorldScope].lost.contains(name) ||
         (home.library != kNone && scopes[home.library].lost.contains(name));
}

std::vector<SymbolId> Model::globals(const Home& home) const {
  std::vector<SymbolId> visible;
  for (const ScopeId scope : globalScopes(home)) {
    for (const auto& [name, symbol] : scopes[scope].symbols) {
      if (findGlobal(home, name) == symbol) visible.push_back(symbol);
    }
  }
  return visible;
}

const Attribute& attributeOf(const Model& model, MemberRefId member) {
  const MemberRef& reference = model.program.members[member];
  const ObjectInfo& receiver = model.objects[reference.receiver];
  return receiver.attributes[receiver.attributeIndex.at(reference.name)];
}

bool readsStat(const Model& model, const Node& node) {
  return node.is(Opcode::LoadAttribute) && attributeOf(model, node.first).kind == FieldKind::Stat;
}

bool readsKeyOfStat(const Model& model, const Node& node) {
  return node.is(Opcode::MapValue) && readsStat(model, *node.children[0]);
}

}  // namespace pbml::sema
