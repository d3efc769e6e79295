#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "compiler/sema/bodies/body.hpp"
#include "compiler/sema/model/intrinsics.hpp"

namespace pbml::sema {

/// A hint is the type that the context would like. It gives `null` and `[]` their types, and that of `[a, b]` where
/// there is a choice, but is never a demand. `kErrorType` says that an error has hidden the context.
inline constexpr TypeId kNoHint = kVoidType;

/// Where an expression stands.
struct Site {
  Span span;
  TypeId hint = kNoHint;
};

// expressions.cpp

const Node* checkExpression(Body& body, const ast::Expr& expression, TypeId hint = kNoHint);
/// The same, but it must give a value.
const Node* checkValue(Body& body, const ast::Expr& expression, TypeId hint = kNoHint);
/// The same, converted to `wanted`.
const Node* checkAs(Body& body, const ast::Expr& expression, TypeId wanted);
/// Checks expressions whose context an error has hidden, and gives an error node.
const Node* checkOrphans(Body& body, const ast::ExprList& expressions, Span span);

// conversions.cpp

const Node* convert(Body& body, const Node* value, TypeId wanted);
/// Whether an expression has no type of its own, as `null` and `[]`.
bool needsHint(const ast::Expr& expression);
/// Checks expressions that should have one type, so that `null` or `[]` takes it from the others.
NodeList checkPeers(Body& body, const ast::ExprList& expressions, TypeId hint);
/// Converts values to one type, which it gives: the hint if they all fit that.
TypeId unify(Body& body, NodeList& values, TypeId hint);
/// For messages: "`int`", or "`null`".
std::string typeOfValue(const Body& body, const Node& value);

// names.cpp

const Node* check(Body& body, const ast::Self& self, Site site);
const Node* check(Body& body, const ast::Identifier& identifier, Site site);
const Node* check(Body& body, const ast::Scoped& scoped, Site site);
const Node* check(Body& body, const ast::Access& access, Site site);
/// `self`, on behalf of the member or keyword at `span`. Reports code that has none.
const Node* implicitSelf(Body& body, Span span);
/// What `Scope::name` means; null after a failure.
const Symbol* resolveScoped(Body& body, const ast::Scoped& scoped);
/// What stands before the dot.
const Node* checkReceiver(Body& body, const ast::Access& access);

// unknown_names.cpp

void reportUnknownValue(Body& body, const ast::Name& name, TypeId hint);
void reportUnknownFunction(Body& body, const ast::Name& name);
void reportUnknownMember(Body& body, TypeId receiver, const ast::Name& name);
void reportNotAValue(Body& body, const Symbol& symbol, Span span);
void reportNotAFunction(Body& body, const Symbol& symbol, Span span);

// operators.cpp

const Node* check(Body& body, const ast::Unary& unary, Site site);
const Node* check(Body& body, const ast::Binary& binary, Site site);
const Node* check(Body& body, const ast::Conditional& conditional, Site site);
const Node* check(Body& body, const ast::Is& test, Site site);
const Node* check(Body& body, const ast::As& cast, Site site);
/// Any operator but `&&` and `||`.
const Node* applyOperator(Body& body, ast::BinaryOp op, const Node* left, const Node* right, Site site);
bool isComparison(ast::BinaryOp op);

// collections.cpp

const Node* check(Body& body, const ast::Index& index, Site site);
const Node* check(Body& body, const ast::ListLiteral& list, Site site);
const Node* check(Body& body, const ast::MapLiteral& map, Site site);
/// What a hint says of the items and keys of a list or map.
Type hintedParts(const Body& body, TypeId hint, TypeKind kind);
/// This one is in comprehensions.cpp.
const Node* check(Body& body, const ast::Comprehension& comprehension, Site site);
/// A loop over a range, list or map. `checkPass` is called with its variables in scope, and gives its body.
const Node* checkIteration(Body& body, const ast::Iteration& iteration, Span span,
                           const std::function<const Node*()>& checkPass);

// constructions.cpp

const Node* check(Body& body, const ast::StructLiteral& literal, Site site);
const Node* check(Body& body, const ast::New& construction, Site site);

// calls.cpp, native_calls.cpp and intrinsic_calls.cpp. A receiver is null unless it is a method that is called.

const Node* check(Body& body, const ast::Call& call, Site site);
/// Adds arguments to `values`, converted to their parameters. Reports a wrong number, and then gives false.
bool checkArguments(Body& body, const ast::ExprList& arguments, const std::vector<RoutineParameter>& parameters,
                    const Symbol& callee, Span span, NodeList& values);
Remarks reportArgumentCount(Body& body, const Symbol& callee, size_t wanted, size_t given, Span span);
const Node* callNative(Body& body, const Symbol& native, const Node* receiver, const ast::ExprList& arguments,
                       Site site);
const Node* callIntrinsic(Body& body, Intrinsic intrinsic, const Node* receiver, const ast::ExprList& arguments,
                          Site site);

}  // namespace pbml::sema
