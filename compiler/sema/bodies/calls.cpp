#include <utility>

#include "compiler/sema/bodies/expressions.hpp"
#include "compiler/sema/model/signatures.hpp"
#include "compiler/sema/model/type_rules.hpp"
#include "core/library/natives.hpp"

namespace pbml::sema {
namespace {

/// What a call names. It has no symbol if that has been reported.
struct Callee {
  SymbolId symbol = kNone;
  const Node* receiver = nullptr;
  /// Of a method that the world declares.
  const MergedMethod* method = nullptr;
};

/// The receiver is left for the caller to add. `state` is where the call stands, if it is a call on `self`.
Callee findMember(const Model& model, TypeId type, std::string_view state, std::string_view name) {
  const ObjectInfo* object = objectOf(model, type);
  if (object == nullptr) {
    const ScopeId scope = memberScopeOf(model, type);
    return {scope == kNone ? kNone : model.scopes[scope].find(name)};
  }
  if (const MergedMethod* method = object->findMethodFrom(state, name)) {
    return {model.routines[method->routine].symbol, nullptr, method};
  }
  const SymbolId ofPlayers = type == kPlayerType ? model.scopes[kPlayerScope].find(name) : kNone;
  return {ofPlayers == kNone ? model.scopes[kObjectScope].find(name) : ofPlayers};
}

bool isCommand(const Model& model, const Callee& callee) {
  return callee.method != nullptr && model.routines[callee.method->routine].kind == RoutineKind::Command;
}

/// Null unless the name is that of a local or attribute.
const Symbol* variableNamed(const Body& body, const ObjectInfo* object, SymbolId local, std::string_view name) {
  const Attribute* attribute = object == nullptr ? nullptr : object->findAttribute(name);
  const SymbolId symbol = local == kNone && attribute != nullptr ? attribute->symbol : local;
  return symbol == kNone ? nullptr : &body.model().symbols[symbol];
}

Callee resolveBareCallee(Body& body, const ast::Name& name) {
  const Model& model = body.model();
  const ObjectInfo* object = body.object();
  const SymbolId global = model.findGlobal(body.home(), name.text);
  Callee member = object == nullptr ? Callee{} : findMember(model, object->type, body.home().state, name.text);
  // A method hides a function, unless it is a built-in one or this code could not call it.
  const bool hides =
      member.method != nullptr && !isCommand(model, member) && body.routine().kind != RoutineKind::Initializer;
  if (member.symbol != kNone && (hides || global == kNone)) {
    member.receiver = implicitSelf(body, name.span);
    return member.receiver->failed() ? Callee{} : member;
  }
  if (global != kNone) return {global};
  if (const Symbol* variable = variableNamed(body, object, body.findLocal(name.text), name.text)) {
    reportNotAFunction(body, *variable, name.span);
  } else if (object == nullptr && model.scopes[kObjectScope].find(name.text) != kNone) {
    implicitSelf(body, name.span);
  } else {
    reportUnknownFunction(body, name);
  }
  return {};
}

Callee resolveMemberCallee(Body& body, const ast::Access& access) {
  const Node* receiver = checkReceiver(body, access);
  if (receiver->failed()) return {};
  const std::string_view state = access.object->is<ast::Self>() ? body.home().state : "";
  Callee member = findMember(body.model(), receiver->type, state, access.name.text);
  member.receiver = receiver;
  if (member.symbol != kNone) return member;
  if (const Symbol* variable = variableNamed(body, objectOf(body.model(), receiver->type), kNone, access.name.text)) {
    reportNotAFunction(body, *variable, access.name.span);
  } else {
    reportUnknownMember(body, receiver->type, access.name);
  }
  return {};
}

const Node* callRoutine(Body& body, const Symbol& symbol, const Callee& callee, const ast::ExprList& arguments,
                        Span span) {
  Model& model = body.model();
  const Routine& routine = model.routines[symbol.index];
  if (routine.kind == RoutineKind::Command) {
    body.report(Code::Misplaced, span, "`{}` is a command, which runs only when a player orders it", symbol.name)
        .note(routine.span, "it is declared here")
        .advise("move its code into a method, and call that from both places");
    return checkOrphans(body, arguments, span);
  }
  NodeList values;
  if (callee.receiver != nullptr) values.push_back(callee.receiver);
  if (!checkArguments(body, arguments, routine.parameters, symbol, span, values)) return body.error(span);
  if (callee.method == nullptr)
    return body.operation(Opcode::Call, routine.result, span, std::move(values), {symbol.index});
  const MemberRefId member = model.intern.member(typeInfo(model, callee.receiver->type).declaration, callee.method->key,
                                                 routine.result, static_cast<uint32_t>(values.size()));
  return body.operation(Opcode::CallMethod, routine.result, span, std::move(values), {member});
}

const Node* callSymbol(Body& body, const Symbol& symbol, const Callee& callee, const ast::Call& call, Site site) {
  if (symbol.kind == SymbolKind::Function || symbol.kind == SymbolKind::Method) {
    return callRoutine(body, symbol, callee, call.arguments, site.span);
  }
  if (symbol.kind == SymbolKind::Intrinsic) {
    return callIntrinsic(body, static_cast<Intrinsic>(symbol.index), callee.receiver, call.arguments, site);
  }
  if (symbol.kind != SymbolKind::Native) {
    reportNotAFunction(body, symbol, call.callee->span);
  } else if (kNatives.at(symbol.index).conduct == Conduct::Constant) {
    reportNotAFunction(body, {.kind = SymbolKind::Constant, .name = symbol.name}, call.callee->span);
  } else {
    return callNative(body, symbol, callee.receiver, call.arguments, site);
  }
  return checkOrphans(body, call.arguments, site.span);
}

}  // namespace

Remarks reportArgumentCount(Body& body, const Symbol& callee, size_t wanted, size_t given, Span span) {
  return body.report(Code::TypeMismatch, span, "`{}` takes {}, not {}", callee.name, counted(wanted, "argument"), given)
      .note(callee.span, "it is declared here");
}

bool checkArguments(Body& body, const ast::ExprList& arguments, const std::vector<RoutineParameter>& parameters,
                    const Symbol& callee, Span span, NodeList& values) {
  if (arguments.size() != parameters.size()) {
    reportArgumentCount(body, callee, parameters.size(), arguments.size(), span)
        .advise("it is `{}`", signatureOf(body.model(), callee));
    checkOrphans(body, arguments, span);
    return false;
  }
  for (size_t index = 0; index < arguments.size(); ++index) {
    values.push_back(checkAs(body, *arguments[index], parameters[index].type));
  }
  return true;
}

const Node* check(Body& body, const ast::Call& call, Site site) {
  SymbolTable& symbols = body.model().symbols;
  Callee callee;
  const Symbol* symbol = nullptr;
  const auto noteUse = [&](const ast::Name& name) {
    if (callee.symbol == kNone) return;
    symbols.use(callee.symbol, name.span);
    symbol = &symbols[callee.symbol];
  };
  if (const auto* scoped = call.callee->as<ast::Scoped>()) {
    symbol = resolveScoped(body, *scoped);
  } else if (const auto* identifier = call.callee->as<ast::Identifier>()) {
    callee = resolveBareCallee(body, identifier->name);
    noteUse(identifier->name);
  } else if (const auto* access = call.callee->as<ast::Access>()) {
    callee = resolveMemberCallee(body, *access);
    noteUse(access->name);
  }
  return symbol == nullptr ? checkOrphans(body, call.arguments, site.span)
                           : callSymbol(body, *symbol, callee, call, site);
}

}  // namespace pbml::sema
