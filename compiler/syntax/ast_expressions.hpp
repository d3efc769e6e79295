#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/source/span.hpp"

namespace pbml::ast {

/// An identifier. Its text points into the source file, which the tree keeps alive.
struct Name {
  std::string_view text;
  Span span;
};

/// What a syntax error left in place of a node. The error has been reported.
struct Error {};

/// Lets callers write `node.as<Call>()` on anything with a `node` variant.
template <typename... Kinds>
struct OneOf {
  std::variant<Kinds...> node;
  Span span;

  /// Null when the node is of another kind.
  template <typename Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&node);
  }
  template <typename Kind>
  bool is() const {
    return std::holds_alternative<Kind>(node);
  }
};

struct Type;

enum class Primitive : uint8_t { Int, Float, Boolean, String, Object };

struct PrimitiveType {
  Primitive primitive;
};
struct NamedType {
  Name name;
};
struct ListType {
  const Type* item;
};
struct MapType {
  const Type* key;
  const Type* value;
};

/// A type as written. Where `var` and `void` may stand, they are a null `Type*`.
struct Type : OneOf<Error, PrimitiveType, NamedType, ListType, MapType> {};

struct Expr;
using ExprList = std::vector<const Expr*>;

/// A `-` straight before a literal is part of it, so that the least int can be written.
struct IntLiteral {
  int64_t value;
};
struct FloatLiteral {
  double value;
};
struct BoolLiteral {
  bool value;
};
/// With its escapes resolved.
struct StringLiteral {
  std::string value;
};
/// A string with `{…}` in it. The text between those is among `parts` as non-empty `StringLiteral`s.
struct Interpolation {
  ExprList parts;
};
struct Null {};
struct Self {};
struct World {};

/// `hull`; also a type where one is an argument, as in `all(Ship)` or `effects(x, World | Island)`.
struct Identifier {
  Name name;
};
/// `Zone::Hand`, `Math::PI`.
struct Scoped {
  Name scope;
  Name name;
};
/// `ship.hull`.
struct Access {
  const Expr* object;
  Name name;
};
struct Index {
  const Expr* object;
  const Expr* index;
};
/// The callee is an `Identifier`, a `Scoped` or an `Access`. `all`, `pending`, `table` and the like are plain calls.
struct Call {
  const Expr* callee;
  ExprList arguments;
};
/// The word `object` as an argument: `all(object)`.
struct ObjectType {};

enum class UnaryOp : uint8_t { Negate, Plus, Not, Complement };

enum class BinaryOp : uint8_t {
  Or,
  And,
  BitOr,
  BitXor,
  BitAnd,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  ShiftLeft,
  ShiftRight,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
};

std::string_view spelling(UnaryOp op);
std::string_view spelling(BinaryOp op);
/// Greater for those that bind more tightly. `is` and `as` bind like `<`.
int precedence(BinaryOp op);
/// The operator that is spelt so, which must exist.
BinaryOp binaryOperator(std::string_view text);

struct Unary {
  UnaryOp op;
  const Expr* operand;
};
struct Binary {
  BinaryOp op;
  Span opSpan;
  const Expr* left;
  const Expr* right;
};
struct Conditional {
  const Expr* condition;
  const Expr* whenTrue;
  const Expr* whenFalse;
};
struct Is {
  const Expr* operand;
  const Type* type;
};
struct As {
  const Expr* operand;
  const Type* type;
};

struct ListLiteral {
  ExprList items;
};
struct MapEntry {
  const Expr* key;
  const Expr* value;
};
struct MapLiteral {
  std::vector<MapEntry> entries;
};
struct FieldValue {
  Name name;
  const Expr* value;
};
/// `Move { from: 3 }`.
struct StructLiteral {
  Name type;
  std::vector<FieldValue> fields;
};
/// `new Ship { hull: 3 }`.
struct New {
  Name type;
  std::vector<FieldValue> fields;
};

/// `x in xs`, `key, value in m` or `i in a..b`.
struct Iteration {
  Name first;
  std::optional<Name> second;
  /// The collection, or a range's start.
  const Expr* source = nullptr;
  /// Null unless it is a range.
  const Expr* rangeEnd = nullptr;
};
/// `for x in xs if filter`. The filter may be null.
struct ForClause {
  Iteration iteration;
  const Expr* filter;
};
/// `[item for … for … order by a, b]`, or `[key: item for …]`, which makes a map.
struct Comprehension {
  /// Null if it makes a list.
  const Expr* key;
  const Expr* item;
  /// The outermost comes first.
  std::vector<ForClause> clauses;
  ExprList sortKeys;
};

/// Parentheses leave no node: they only widen the span of what they hold.
struct Expr : OneOf<Error, IntLiteral, FloatLiteral, BoolLiteral, StringLiteral, Interpolation, Null, Self, World,
                    Identifier, Scoped, Access, Index, Call, ObjectType, Unary, Binary, Conditional, Is, As,
                    ListLiteral, MapLiteral, StructLiteral, New, Comprehension> {
  /// Below `File::expressionCount()` and unique in its file: the key of side tables.
  uint32_t index = 0;
};

}  // namespace pbml::ast
