#include "compiler/sema/declare/lookup.hpp"

#include <algorithm>
#include <array>

#include "compiler/sema/declare/foreign_names.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

bool accepts(const Wanted& wanted, SymbolKind kind) {
  return std::find(wanted.kinds.begin(), wanted.kinds.end(), kind) != wanted.kinds.end();
}

std::vector<std::string_view> acceptedNames(const Model& model, const Home& home, const Wanted& wanted) {
  std::vector<std::string_view> names;
  for (const SymbolId id : model.globals(home)) {
    if (accepts(wanted, model.symbols[id].kind)) names.push_back(model.symbols[id].name);
  }
  if (wanted.noun == "type") names.insert(names.end(), {"int", "float", "boolean", "string", "object"});
  if (wanted.noun == "range") names.emplace_back("Local");
  return names;
}

void reportWrongKind(Model& model, const ast::Name& name, const Symbol& symbol, const Wanted& wanted) {
  const bool hides = symbol.span.valid() && model.scopes[kStandardScope].find(name.text) != kNone;
  Remarks remarks = model.report(Code::TypeMismatch, name.span, "`{}` is {}, but here must be the name of some {}",
                                 name.text, describe(symbol.kind), wanted.noun);
  remarks.note(symbol.span, "it is declared here");
  if (hides) remarks.advise("it hides the library's `{}`: give yours another name to use both", name.text);
}

TypeId resolveMapType(Model& model, const Home& home, const ast::MapType& map) {
  const TypeId key = resolveType(model, home, *map.key);
  const TypeId value = resolveType(model, home, *map.value);
  return requireKeyType(model, key, map.key->span) ? model.intern.mapOf(key, value) : kErrorType;
}

}  // namespace

const Symbol* resolveGlobal(Model& model, const Home& home, const ast::Name& name, const Wanted& wanted) {
  const SymbolId id = model.findGlobal(home, name.text);
  if (id == kNone) {
    if (model.mayBeGlobal(home, name.text)) return nullptr;
    Remarks remarks = model.report(Code::UnknownName, name.span, "there is no {} `{}`", wanted.noun, name.text);
    if (wanted.noun == "type") adviseOnForeignName(remarks, Usage::Type, name);
    remarks.suggest(name, [&] { return acceptedNames(model, home, wanted); });
    if (wanted.noun == "event") remarks.advise("declare it outside any class: `event {}();`", name.text);
    return nullptr;
  }
  model.symbols.use(id, name.span);
  const Symbol& symbol = model.symbols[id];
  if (accepts(wanted, symbol.kind)) return &symbol;
  reportWrongKind(model, name, symbol, wanted);
  return nullptr;
}

const Symbol* resolveMember(Model& model, const Symbol& container, const ast::Name& name) {
  const Scope& scope = model.scopes[container.members];
  if (const SymbolId id = scope.find(name.text); id != kNone) {
    model.symbols.use(id, name.span);
    return &model.symbols[id];
  }
  if (!scope.lost.contains(name.text)) {
    Remarks remarks = model.report(Code::UnknownName, name.span, "`{}` has no `{}`", container.name, name.text);
    if (container.kind == SymbolKind::Library) adviseOnForeignName(remarks, Usage::Function, name);
    remarks.note(container.span, "it is declared here").suggest(name, [&] { return scope.names(); });
    adviseOnNames(remarks, scope);
  }
  return nullptr;
}

TypeId resolveType(Model& model, const Home& home, const ast::Type& type) {
  if (const auto* primitive = type.as<ast::PrimitiveType>()) {
    static constexpr std::array kPrimitives = {kIntType, kFloatType, kBooleanType, kStringType, kAnyObjectType};
    return kPrimitives.at(static_cast<size_t>(primitive->primitive));
  }
  if (const auto* list = type.as<ast::ListType>()) return model.intern.listOf(resolveType(model, home, *list->item));
  if (const auto* map = type.as<ast::MapType>()) return resolveMapType(model, home, *map);
  const auto* named = type.as<ast::NamedType>();
  if (named == nullptr) return kErrorType;
  const Symbol* symbol =
      resolveGlobal(model, home, named->name,
                    {"type", {SymbolKind::Class, SymbolKind::Behavior, SymbolKind::Struct, SymbolKind::Enum}});
  return symbol == nullptr ? kErrorType : symbol->type;
}

ObjectTypeId resolveObjectType(Model& model, const Home& home, const ast::Name& name) {
  const Symbol* symbol =
      resolveGlobal(model, home, name, {"class or behavior", {SymbolKind::Class, SymbolKind::Behavior}});
  return symbol == nullptr ? kNone : symbol->index;
}

ClassId resolveNewClass(Model& model, const Home& home, const ast::Name& name) {
  const Symbol* symbol =
      resolveGlobal(model, home, name, {"class", {SymbolKind::Class, SymbolKind::Behavior, SymbolKind::Struct}});
  if (symbol == nullptr) return kNone;
  if (symbol->kind == SymbolKind::Struct) {
    model.report(Code::TypeMismatch, name.span, "`{}` is a struct, not a class", name.text)
        .advise("a struct is a plain value: write `{} {{ … }}` without `new`", name.text);
  } else if (symbol->kind == SymbolKind::Behavior) {
    model.report(Code::TypeMismatch, name.span, "`{}` is a behavior, which has no objects of its own", name.text)
        .advise("name a class that implements it");
  } else if (symbol->index == kWorldClass || symbol->index == kPlayerClass) {
    model.report(Code::TypeMismatch, name.span, "only the game makes objects of `{}`", name.text)
        .advise("use `{}`", symbol->index == kWorldClass ? "world" : "Game::players()");
  } else {
    return symbol->index;
  }
  return kNone;
}

std::optional<Range> resolveRange(Model& model, const Home& home, const ast::Name& name) {
  if (name.text == "Local" && model.findGlobal(home, name.text) == kNone) return Range{RangeKind::Local};
  const Symbol* symbol = resolveGlobal(model, home, name, {"range", {SymbolKind::Class, SymbolKind::Behavior}});
  if (symbol == nullptr) return std::nullopt;
  if (symbol->index == kWorldClass) return Range{RangeKind::World};
  if (symbol->index == kPlayerClass) return Range{RangeKind::Player};
  return Range{RangeKind::Enclosing, symbol->index};
}

const Attribute* resolveAttribute(Model& model, const ObjectInfo& object, const ast::Name& name) {
  if (const Attribute* attribute = object.findAttribute(name.text)) {
    model.symbols.use(attribute->symbol, name.span);
    return attribute;
  }
  if (object.mayHave(name.text)) return nullptr;
  model.report(Code::UnknownName, name.span, "`{}` has no attribute `{}`", object.name, name.text).suggest(name, [&] {
    std::vector<std::string_view> names;
    names.reserve(object.attributeIndex.size());
    for (const auto& entry : object.attributeIndex) names.push_back(entry.first);
    return names;
  });
  return nullptr;
}

const Attribute* resolveInitialValue(Model& model, const ObjectInfo& object, const ast::Name& name,
                                     std::unordered_map<std::string_view, Span>& given) {
  if (name.text == "id") {
    model.report(Code::ReadOnly, name.span, "the game gives each object its `id`").advise("leave it out");
    return nullptr;
  }
  const Attribute* attribute = resolveAttribute(model, object, name);
  if (attribute == nullptr || !requireWritable(model, *attribute, name.span)) return nullptr;
  const auto [earlier, isNew] = given.try_emplace(name.text, name.span);
  if (isNew) return attribute;
  model.report(Code::DuplicateName, name.span, "`{}` is given twice", name.text)
      .note(earlier->second, "the first is here")
      .advise("remove one");
  return nullptr;
}

bool requireWritable(Model& model, const Attribute& attribute, Span span) {
  if (attribute.kind == FieldKind::Device) {
    model.report(Code::ReadOnly, span, "the device `{}` cannot be replaced", attribute.name)
        .note(attribute.span, "it is declared here")
        .advise("write to its attributes, or declare it without `device`");
    return false;
  }
  if (attribute.isDerived) {
    model.report(Code::ReadOnly, span, "the state `{}` follows its `when` condition, and cannot be set", attribute.name)
        .note(attribute.condition == kNone ? attribute.span : model.routines[attribute.condition].span,
              attribute.condition == kNone ? "a class gives this state a condition" : "the condition is here")
        .advise("change what the condition reads");
    return false;
  }
  return true;
}

bool requireKeyType(Model& model, TypeId type, Span span) {
  if (isKeyType(model, type)) return true;
  model.report(Code::TypeMismatch, span, "`{}` cannot be the key of a map", typeName(model, type))
      .advise("use an int, a string, an enum or an object");
  return false;
}

}  // namespace pbml::sema
