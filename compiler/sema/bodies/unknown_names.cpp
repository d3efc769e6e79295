#include <string>
#include <vector>

#include "compiler/sema/bodies/expressions.hpp"
#include "compiler/sema/declare/foreign_names.hpp"
#include "compiler/sema/model/signatures.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

bool isCallable(SymbolKind kind) {
  return kind == SymbolKind::Function || kind == SymbolKind::Method || kind == SymbolKind::Native ||
         kind == SymbolKind::Intrinsic;
}

std::vector<SymbolId> symbolsInScope(const Body& body) {
  std::vector<SymbolId> visible = body.model().globals(body.home());
  visible.insert(visible.end(), body.localsInScope().begin(), body.localsInScope().end());
  if (const ObjectInfo* object = body.object()) {
    const std::vector<SymbolId> members = membersOf(body.model(), object->type);
    visible.insert(visible.end(), members.begin(), members.end());
  }
  return visible;
}

std::vector<std::string_view> namesInScope(const Body& body, bool callable) {
  std::vector<std::string_view> names;
  for (const SymbolId id : symbolsInScope(body)) {
    const Symbol& symbol = body.model().symbols[id];
    if (isCallable(symbol.kind) == callable) names.push_back(symbol.name);
  }
  return names;
}

bool mayBeHidden(const Body& body, std::string_view name) {
  return body.model().mayBeGlobal(body.home(), name) || (body.object() != nullptr && body.object()->mayHave(name));
}

/// If an enum or library has the name, offers to put that in front. The hinted enum comes first.
void adviseOnQualifier(const Body& body, Remarks& remarks, const ast::Name& name, TypeId hint) {
  const Model& model = body.model();
  if (!model.report.hasTimeToSearch()) return;
  const Symbol* best = nullptr;
  for (const SymbolId id : model.globals(body.home())) {
    const Symbol& scope = model.symbols[id];
    const bool qualifies = scope.kind == SymbolKind::Enum || scope.kind == SymbolKind::Library;
    if (!qualifies || model.scopes[scope.members].find(name.text) == kNone) continue;
    const auto rank = [&](const Symbol& symbol) { return std::pair(symbol.type != hint, symbol.name); };
    if (best == nullptr || rank(scope) < rank(*best)) best = &scope;
  }
  if (best != nullptr) remarks.replace(name.span, fmt::format("{}::{}", best->name, name.text));
}

void adviseOnStateMethod(const Model& model, Remarks& remarks, const ObjectInfo& object, std::string_view name) {
  if (!model.report.hasTimeToSearch()) return;
  for (const MergedMethod& method : object.methods) {
    const Routine& routine = model.routines[method.routine];
    if (routine.home.state.empty() || routine.declaration->name.text != name) continue;
    remarks.note(routine.span, fmt::format("this one is visible only inside the state `{}`", routine.home.state))
        .advise("declare `{}` in `{}` itself too; the state's then replaces it", signatureOf(model, routine),
                object.name);
    return;
  }
}

void adviseOnCast(const Model& model, Remarks& remarks, TypeId receiver, std::string_view name) {
  if (!model.report.hasTimeToSearch()) return;
  for (const ClassId type : model.program.objectTypes[typeInfo(model, receiver).declaration].classes) {
    const ObjectInfo& object = model.objects[type];
    if (object.findAttribute(name) == nullptr && object.findMethod(name) == nullptr) continue;
    remarks.advise("`{0}` has one: reach it with `(… as {0}).{1}`", object.name, name);
    return;
  }
}

void adviseOnForeignMember(Remarks& remarks, TypeKind kind, const ast::Name& name) {
  if (kind == TypeKind::List) adviseOnForeignName(remarks, Usage::ListMember, name);
  if (kind == TypeKind::Map) adviseOnForeignName(remarks, Usage::MapMember, name);
  if (kind == TypeKind::String) adviseOnForeignName(remarks, Usage::StringMember, name);
  adviseOnForeignName(remarks, Usage::AnyMember, name);
}

/// The method of that name, built in or not, or `kNone`.
SymbolId methodNamed(const Model& model, TypeId receiver, std::string_view name) {
  if (const ObjectInfo* object = objectOf(model, receiver)) {
    const MergedMethod* method = object->findMethod(name);
    return method == nullptr ? model.scopes[kObjectScope].find(name) : model.routines[method->routine].symbol;
  }
  const ScopeId scope = memberScopeOf(model, receiver);
  return scope == kNone ? kNone : model.scopes[scope].find(name);
}

}  // namespace

void reportUnknownValue(Body& body, const ast::Name& name, TypeId hint) {
  if (mayBeHidden(body, name.text) || body.isExcused(name.text)) return;
  const Model& model = body.model();
  const ObjectInfo* object = body.object();
  if (const MergedMethod* method = object == nullptr ? nullptr : object->findMethodFrom(body.home().state, name.text)) {
    reportNotAValue(body, model.symbols[model.routines[method->routine].symbol], name.span);
    return;
  }
  Remarks remarks = body.report(Code::UnknownName, name.span, "`{}` is not declared", name.text);
  adviseOnForeignName(remarks, Usage::Value, name);
  adviseOnQualifier(body, remarks, name, hint);
  if (model.objects[kWorldClass].findAttribute(name.text) != nullptr) {
    remarks.replace(name.span, fmt::format("world.{}", name.text));
  }
  remarks.suggest(name, [&] { return namesInScope(body, false); })
      .advise("declare it first: a local as `var {} = …;`, an attribute in its class", name.text);
}

void reportUnknownFunction(Body& body, const ast::Name& name) {
  if (mayBeHidden(body, name.text)) return;
  const Model& model = body.model();
  Remarks remarks = body.report(Code::UnknownName, name.span, "there is no function {}`{}`",
                                body.object() == nullptr ? "" : "or method ", name.text);
  if (body.object() != nullptr) adviseOnStateMethod(model, remarks, *body.object(), name.text);
  adviseOnQualifier(body, remarks, name, kErrorType);
  adviseOnForeignName(remarks, Usage::Function, name);
  if (model.objects[kWorldClass].findMethod(name.text) != nullptr) {
    remarks.replace(name.span, fmt::format("world.{}", name.text));
  }
  remarks.suggest(name, [&] { return namesInScope(body, true); });
}

void reportUnknownMember(Body& body, TypeId receiver, const ast::Name& name) {
  const Model& model = body.model();
  const ObjectInfo* object = objectOf(model, receiver);
  const ScopeId scope = memberScopeOf(model, receiver);
  if (object != nullptr && (model.incomplete || object->mayHave(name.text))) return;
  if (scope != kNone && model.scopes[scope].lost.contains(name.text)) return;
  if (const SymbolId method = methodNamed(model, receiver, name.text); method != kNone) {
    reportNotAValue(body, model.symbols[method], name.span);
    return;
  }
  Remarks remarks = body.report(Code::UnknownName, name.span, "`{}` has no `{}`", typeName(model, receiver), name.text);
  if (object != nullptr) {
    adviseOnStateMethod(model, remarks, *object, name.text);
    adviseOnCast(model, remarks, receiver, name.text);
  }
  adviseOnForeignMember(remarks, kindOf(model, receiver), name);
  remarks.suggest(name, [&] {
    std::vector<std::string_view> names;
    for (const SymbolId member : membersOf(model, receiver)) names.push_back(model.symbols[member].name);
    return names;
  });
  if (scope != kNone) adviseOnNames(remarks, model.scopes[scope]);
  if (object != nullptr && object->symbol != kNone) remarks.advise("declare it in `{}`", object->name);
}

void reportNotAValue(Body& body, const Symbol& symbol, Span span) {
  Remarks remarks =
      body.report(Code::TypeMismatch, span, "`{}` is {}, not a value", symbol.name, describe(symbol.kind));
  if (isCallable(symbol.kind)) remarks.advise("call it, with parentheses: `{}`", signatureOf(body.model(), symbol));
  if (symbol.name == "World") remarks.replace(span, "world");
  switch (symbol.kind) {
    case SymbolKind::Class:
      remarks.advise("`all({0})` lists its objects, and `new {0} {{}}` makes one", symbol.name);
      break;
    case SymbolKind::Behavior: remarks.advise("`all({})` lists its objects", symbol.name); break;
    case SymbolKind::Struct: remarks.advise("make one with `{} {{}}`", symbol.name); break;
    case SymbolKind::Event: remarks.advise("send it with `emit {}(…);`", symbol.name); break;
    default: remarks.advise("name a member after it: `{}::…`", symbol.name);
  }
}

void reportNotAFunction(Body& body, const Symbol& symbol, Span span) {
  Remarks remarks =
      body.report(Code::TypeMismatch, span, "`{}` is {}, and cannot be called", symbol.name, describe(symbol.kind));
  if (symbol.kind == SymbolKind::Constant && body.model().scopes[kStandardScope].find(symbol.name) != kNone) {
    remarks.advise("it hides the library's `{}`: give yours another name to use both", symbol.name);
  }
  switch (symbol.kind) {
    case SymbolKind::Class: remarks.advise("make an object with `new {} {{ attribute: value }}`", symbol.name); break;
    case SymbolKind::Struct: remarks.advise("make one with `{} {{ field: value }}`", symbol.name); break;
    case SymbolKind::Event: remarks.advise("send it with `emit {}(…);`", symbol.name); break;
    case SymbolKind::Enum: remarks.advise("its value at an index is `all({})[index]`", symbol.name); break;
    default: remarks.advise("leave out the parentheses");
  }
}

}  // namespace pbml::sema
