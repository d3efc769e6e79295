#include <utility>

#include "compiler/sema/bodies/expressions.hpp"
#include "compiler/sema/declare/lookup.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

/// Without a hint, the items' type cannot matter: `print([])`.
const Node* emptyCollection(Body& body, Site site, TypeId unhinted) {
  const bool fitsHint = site.hint == kErrorType || kindOf(body.model(), site.hint) == kindOf(body.model(), unhinted);
  return body.zero(fitsHint ? site.hint : unhinted, site.span);
}

/// Reports a source that the loop's variables do not fit.
bool requireIterable(Body& body, const ast::Iteration& iteration, const Node& source) {
  const TypeKind kind = kindOf(body.model(), source.type);
  if (source.failed()) return false;
  if (kind == (iteration.second ? TypeKind::Map : TypeKind::List)) return true;
  if (kind == TypeKind::Map) {
    body.report(Code::TypeMismatch, iteration.first.span, "a loop over a map has two variables")
        .advise("write `for (key, value in …)`, or loop over its `keys()` or `values()`");
  } else if (kind == TypeKind::List) {
    body.report(Code::TypeMismatch, iteration.first.span, "a loop over a list has one variable")
        .advise("for the index, write `for (i in 0..items.size())`");
  } else {
    Remarks remarks =
        body.report(Code::TypeMismatch, source.span, "a loop cannot go over {}", typeOfValue(body, source));
    if (kind == TypeKind::Int) remarks.replace(source.span, fmt::format("0..{}", body.model().source(source.span)));
    if (kind == TypeKind::String) remarks.advise("`split(\"\")` gives its characters");
    remarks.advise("it needs a list, a map or a range such as `0..10`");
  }
  return false;
}

/// Declares a loop's locals in the order that its opcodes need, and gives the first.
uint32_t declareLoopLocals(Body& body, const ast::Iteration& iteration, TypeId source) {
  const auto first = static_cast<uint32_t>(body.routine().locals.size());
  const Type collection = typeInfo(body.model(), source);
  const auto declare = [&](const ast::Name& name, TypeId type) {
    body.declareLocal(name, type, SymbolKind::LoopVariable);
  };
  if (source == kIntType) {
    declare(iteration.first, kIntType);
    body.temporary(kIntType);
    return first;
  }
  body.temporary(source);
  body.temporary(kIntType);
  if (iteration.second) declare(iteration.first, collection.key);
  declare(iteration.second.value_or(iteration.first), collection.element);
  return first;
}

}  // namespace

Type hintedParts(const Body& body, TypeId hint, TypeKind kind) {
  const Type hinted = typeInfo(body.model(), hint);
  const TypeId otherwise = hint == kErrorType ? kErrorType : kNoHint;
  return hinted.kind == kind ? hinted : Type{.element = otherwise, .key = otherwise};
}

const Node* check(Body& body, const ast::Index& index, Site site) {
  const Node* collection = checkValue(body, *index.object);
  const Type type = typeInfo(body.model(), collection->type);
  if (type.kind == TypeKind::List || type.kind == TypeKind::Map) {
    const bool isList = type.kind == TypeKind::List;
    const Node* key = checkAs(body, *index.index, isList ? kIntType : type.key);
    return body.operation(isList ? Opcode::ListItem : Opcode::MapValue, type.element, site.span, {collection, key});
  }
  if (!collection->failed()) {
    body.report(Code::TypeMismatch, site.span, "{} has no items to index", typeOfValue(body, *collection))
        .advise("{}", type.kind == TypeKind::String ? "take one character with `text.slice(i, i + 1)`"
                                                    : "`[…]` is for lists and maps; a member follows a dot");
  }
  return checkOrphans(body, {index.index}, site.span);
}

const Node* check(Body& body, const ast::ListLiteral& list, Site site) {
  Interner& intern = body.model().intern;
  if (list.items.empty()) return emptyCollection(body, site, intern.listOf(kIntType));
  const TypeId hint = hintedParts(body, site.hint, TypeKind::List).element;
  NodeList items = checkPeers(body, list.items, hint);
  const TypeId type = intern.listOf(unify(body, items, hint));
  return body.operation(Opcode::MakeList, type, site.span, std::move(items),
                        {type, static_cast<uint32_t>(list.items.size())});
}

const Node* check(Body& body, const ast::MapLiteral& map, Site site) {
  Interner& intern = body.model().intern;
  if (map.entries.empty()) return emptyCollection(body, site, intern.mapOf(kIntType, kIntType));
  const Type hint = hintedParts(body, site.hint, TypeKind::Map);
  ast::ExprList keySyntax;
  ast::ExprList valueSyntax;
  for (const ast::MapEntry& entry : map.entries) {
    keySyntax.push_back(entry.key);
    valueSyntax.push_back(entry.value);
  }
  NodeList keys = checkPeers(body, keySyntax, hint.key);
  NodeList values = checkPeers(body, valueSyntax, hint.element);
  const TypeId keyType = unify(body, keys, hint.key);
  const TypeId valueType = unify(body, values, hint.element);
  if (!requireKeyType(body.model(), keyType, keys.front()->span)) return body.error(site.span);

  NodeList entries;
  for (size_t index = 0; index < keys.size(); ++index) entries.insert(entries.end(), {keys[index], values[index]});
  const TypeId type = intern.mapOf(keyType, valueType);
  return body.operation(Opcode::MakeMap, type, site.span, std::move(entries),
                        {type, static_cast<uint32_t>(keys.size())});
}

const Node* checkIteration(Body& body, const ast::Iteration& iteration, Span span,
                           const std::function<const Node*()>& checkPass) {
  NodeList children;
  TypeId source = kIntType;
  Opcode enter = Opcode::RangeEnter;
  if (iteration.rangeEnd == nullptr) {
    children = {checkValue(body, *iteration.source)};
    source = requireIterable(body, iteration, *children[0]) ? children[0]->type : kErrorType;
    enter = iteration.second ? Opcode::MapEnter : Opcode::ListEnter;
  } else {
    children = {checkAs(body, *iteration.source, kIntType), checkAs(body, *iteration.rangeEnd, kIntType)};
    if (iteration.second) {
      body.report(Code::TypeMismatch, iteration.second->span, "a loop over a range has one variable")
          .advise("remove one");
      source = kErrorType;
    }
  }
  const Body::Block loop(body, span, true);
  const uint32_t firstLocal = declareLoopLocals(body, iteration, source);
  children.push_back(checkPass());
  return body.forEach(enter, firstLocal, span, std::move(children));
}

}  // namespace pbml::sema
