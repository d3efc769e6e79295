#include "compiler/sema/bodies/expressions.hpp"
#include "compiler/sema/declare/lookup.hpp"
#include "compiler/sema/model/signatures.hpp"
#include "compiler/sema/model/type_rules.hpp"
#include "core/library/natives.hpp"

namespace pbml::sema {
namespace {

/// An attribute of an object, its `id`, or a struct's field; null if the name is none of those.
const Node* readMember(Body& body, const Node* receiver, const ast::Name& name, Span span) {
  Model& model = body.model();
  const Type type = typeInfo(model, receiver->type);
  if (type.kind == TypeKind::Struct) {
    const SymbolId field = model.scopes[memberScopeOf(model, receiver->type)].find(name.text);
    if (field == kNone) return nullptr;
    model.symbols.use(field, name.span);
    return body.operation(Opcode::StructField, model.symbols[field].type, span, {receiver},
                          {model.symbols[field].index});
  }
  if (type.kind != TypeKind::Object) return nullptr;
  if (name.text == "id") {
    model.symbols.use(model.scopes[kObjectScope].find("id"), name.span);
    return body.operation(Opcode::LoadId, kIntType, span, {receiver});
  }
  const Attribute* attribute = model.objects[type.declaration].findAttribute(name.text);
  if (attribute == nullptr) return nullptr;
  model.symbols.use(attribute->symbol, name.span);
  return body.operation(Opcode::LoadAttribute, attribute->type, span, {receiver},
                        {model.intern.member(type.declaration, attribute->name, attribute->type)});
}

const Node* valueOfSymbol(Body& body, const Symbol& symbol, Site site) {
  if (symbol.kind == SymbolKind::Constant) return body.constant(symbol.index, site.span);
  if (symbol.kind == SymbolKind::Enumerator) return body.scalar(symbol.type, symbol.index, site.span);
  if (symbol.kind == SymbolKind::Native && kNatives.at(symbol.index).conduct == Conduct::Constant) {
    return callNative(body, symbol, nullptr, {}, site);
  }
  if (site.hint != kErrorType) reportNotAValue(body, symbol, site.span);
  return body.error(site.span);
}

/// Whether a bare name is an attribute of `self`. A default cannot read those, so there a constant comes first.
bool namesOwnAttribute(const Body& body, std::string_view name) {
  const ObjectInfo* object = body.object();
  if (object == nullptr || (name != "id" && object->findAttribute(name) == nullptr)) return false;
  return body.routine().kind != RoutineKind::Initializer || body.model().findGlobal(body.home(), name) == kNone;
}

/// The library or enum that `Math.abs` or `Zone.Hand` mistakes for an object, or null.
const ast::Name* scopeBeforeDot(const Body& body, const ast::Access& access) {
  const auto* identifier = access.object->as<ast::Identifier>();
  if (identifier == nullptr) return nullptr;
  const std::string_view name = identifier->name.text;
  if (body.findLocal(name) != kNone || namesOwnAttribute(body, name)) return nullptr;
  const SymbolId symbol = body.model().findGlobal(body.home(), name);
  if (symbol == kNone) return nullptr;
  const SymbolKind kind = body.model().symbols[symbol].kind;
  return kind == SymbolKind::Library || kind == SymbolKind::Enum ? &identifier->name : nullptr;
}

}  // namespace

const Node* implicitSelf(Body& body, Span span) {
  const Routine& routine = body.routine();
  if (routine.hasSelf()) return body.load(0, span);
  const std::string_view source = body.model().source(span);
  if (routine.home.type == kNone) {
    body.report(Code::UnknownName, span, "`{}` needs an object, and this code is in no class", source)
        .advise("pass the object as a parameter");
  } else if (routine.kind == RoutineKind::Initializer) {
    body.report(Code::NotPure, span, "a default is the same for every object, so it cannot use `{}`", source)
        .advise("give the value with `new`, or set it in `enter`");
  } else {
    body.report(Code::Misplaced, span, "an effect that survives outlives its source, so it cannot use `{}`", source)
        .advise("of `self` it may use only `owner`; it may also read `target` and `world`");
  }
  return body.error(span);
}

const Node* check(Body& body, const ast::Self& /*self*/, Site site) { return implicitSelf(body, site.span); }

const Node* check(Body& body, const ast::Identifier& identifier, Site site) {
  Model& model = body.model();
  const ast::Name& name = identifier.name;
  if (const SymbolId local = body.findLocal(name.text); local != kNone) {
    model.symbols.use(local, name.span);
    return model.symbols[local].type == kErrorType ? body.error(site.span)
                                                   : body.load(model.symbols[local].index, site.span);
  }
  if (namesOwnAttribute(body, name.text)) {
    const Node* self = implicitSelf(body, name.span);
    return self->failed() ? self : readMember(body, self, name, site.span);
  }
  if (const SymbolId global = model.findGlobal(body.home(), name.text); global != kNone) {
    model.symbols.use(global, name.span);
    return valueOfSymbol(body, model.symbols[global], site);
  }
  reportUnknownValue(body, name, site.hint);
  return body.error(site.span);
}

const Symbol* resolveScoped(Body& body, const ast::Scoped& scoped) {
  const Symbol* scope = resolveGlobal(body.model(), body.home(), scoped.scope,
                                      {"library or enum", {SymbolKind::Library, SymbolKind::Enum}});
  return scope == nullptr ? nullptr : resolveMember(body.model(), *scope, scoped.name);
}

const Node* check(Body& body, const ast::Scoped& scoped, Site site) {
  const Symbol* symbol = resolveScoped(body, scoped);
  return symbol == nullptr ? body.error(site.span) : valueOfSymbol(body, *symbol, site);
}

const Node* checkReceiver(Body& body, const ast::Access& access) {
  const ast::Name* scope = scopeBeforeDot(body, access);
  if (scope == nullptr) return checkValue(body, *access.object);
  const Symbol& container = body.model().symbols[body.model().findGlobal(body.home(), scope->text)];
  if (resolveMember(body.model(), container, access.name) == nullptr) return body.error(access.object->span);
  const Span whole{scope->span.file, scope->span.begin, access.name.span.end};
  body.report(Code::TypeMismatch, whole, "`{}` is no object, so `::` follows it instead of a dot", scope->text)
      .replace(whole, fmt::format("{}::{}", scope->text, access.name.text));
  return body.error(access.object->span);
}

const Node* check(Body& body, const ast::Access& access, Site site) {
  if (body.routine().kind == RoutineKind::SurvivingTerm && access.object->is<ast::Self>() &&
      access.name.text == "owner") {
    return body.load(0, site.span);
  }
  const Node* receiver = checkReceiver(body, access);
  if (receiver->failed()) return body.error(site.span);
  if (const Node* member = readMember(body, receiver, access.name, site.span)) return member;
  reportUnknownMember(body, receiver->type, access.name);
  return body.error(site.span);
}

}  // namespace pbml::sema
