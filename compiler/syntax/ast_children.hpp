#pragma once

#include <type_traits>
#include <variant>

#include "compiler/syntax/ast_expressions.hpp"

namespace pbml::ast {

template <typename Kind, typename... Kinds>
inline constexpr bool kIsAnyOf = (std::is_same_v<Kind, Kinds> || ...);

/// Calls `visit(const Expr&)` on each expression directly inside `node`, in source order.
template <typename Kind, typename Visit>
void forEachChildOf(const Kind& node, Visit& visit) {
  const auto each = [&](auto... children) { ((children != nullptr ? visit(*children) : void()), ...); };
  const auto all = [&](const ExprList& children) {
    for (const Expr* child : children) visit(*child);
  };
  if constexpr (kIsAnyOf<Kind, Interpolation>) all(node.parts);
  if constexpr (kIsAnyOf<Kind, Access>) each(node.object);
  if constexpr (kIsAnyOf<Kind, Index>) each(node.object, node.index);
  if constexpr (kIsAnyOf<Kind, Unary, Is, As>) each(node.operand);
  if constexpr (kIsAnyOf<Kind, Binary>) each(node.left, node.right);
  if constexpr (kIsAnyOf<Kind, Conditional>) each(node.condition, node.whenTrue, node.whenFalse);
  if constexpr (kIsAnyOf<Kind, ListLiteral>) all(node.items);
  if constexpr (kIsAnyOf<Kind, Call>) {
    each(node.callee);
    all(node.arguments);
  }
  if constexpr (kIsAnyOf<Kind, MapLiteral>) {
    for (const MapEntry& entry : node.entries) each(entry.key, entry.value);
  }
  if constexpr (kIsAnyOf<Kind, StructLiteral, New>) {
    for (const FieldValue& field : node.fields) each(field.value);
  }
  if constexpr (kIsAnyOf<Kind, Comprehension>) {
    each(node.key, node.item);
    for (const ForClause& clause : node.clauses)
      each(clause.iteration.source, clause.iteration.rangeEnd, clause.filter);
    all(node.sortKeys);
  }
}

template <typename Visit>
void forEachChild(const Expr& expression, Visit visit) {
  std::visit([&](const auto& node) { forEachChildOf(node, visit); }, expression.node);
}

}  // namespace pbml::ast
