#include <algorithm>
#include <array>
#include <optional>

#include "compiler/sema/bodies/expressions.hpp"
#include "compiler/sema/declare/lookup.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

using ast::BinaryOp;

struct OperatorRow {
  BinaryOp op;
  Opcode onInts;
  std::optional<Opcode> onFloats = {};
  bool onBooleans = false;
};

constexpr auto kOperators = std::to_array<OperatorRow>({
    {BinaryOp::BitOr, Opcode::BitOr, {}, true},
    {BinaryOp::BitXor, Opcode::BitXor, {}, true},
    {BinaryOp::BitAnd, Opcode::BitAnd, {}, true},
    {BinaryOp::Equal, Opcode::IntEqual, Opcode::FloatEqual, true},
    {BinaryOp::NotEqual, Opcode::IntNotEqual, Opcode::FloatNotEqual, true},
    {BinaryOp::Less, Opcode::IntLess, Opcode::FloatLess},
    {BinaryOp::LessEqual, Opcode::IntLessEqual, Opcode::FloatLessEqual},
    {BinaryOp::Greater, Opcode::IntGreater, Opcode::FloatGreater},
    {BinaryOp::GreaterEqual, Opcode::IntGreaterEqual, Opcode::FloatGreaterEqual},
    {BinaryOp::ShiftLeft, Opcode::ShiftLeft},
    {BinaryOp::ShiftRight, Opcode::ShiftRight},
    {BinaryOp::Add, Opcode::IntAdd, Opcode::FloatAdd},
    {BinaryOp::Subtract, Opcode::IntSubtract, Opcode::FloatSubtract},
    {BinaryOp::Multiply, Opcode::IntMultiply, Opcode::FloatMultiply},
    {BinaryOp::Divide, Opcode::IntDivide, Opcode::FloatDivide},
    {BinaryOp::Remainder, Opcode::IntRemainder, Opcode::FloatRemainder},
});

bool isEquality(BinaryOp op) { return op == BinaryOp::Equal || op == BinaryOp::NotEqual; }

/// The opcode for values that live in their slots.
std::optional<Opcode> scalarOpcode(const OperatorRow& row, TypeKind kind) {
  if (kind == TypeKind::Float) return row.onFloats;
  const bool asInts = kind == TypeKind::Int || (kind == TypeKind::Boolean && row.onBooleans) ||
                      (kind == TypeKind::Enum && isComparison(row.op)) ||
                      (kind == TypeKind::Object && isEquality(row.op));
  return asInts ? std::optional(row.onInts) : std::nullopt;
}

/// Null if the operator does not apply to the operands' common `type`.
const Node* applyTo(Body& body, BinaryOp op, TypeId type, NodeList operands, Span span) {
  const OperatorRow& row =
      *std::find_if(kOperators.begin(), kOperators.end(), [&](const auto& each) { return each.op == op; });
  const Type described = typeInfo(body.model(), type);
  if (const std::optional<Opcode> opcode = scalarOpcode(row, described.kind)) {
    for (const Node*& operand : operands) operand = convert(body, operand, type);
    return body.operation(*opcode, isComparison(op) ? kBooleanType : type, span, std::move(operands));
  }
  if (isEquality(op)) {
    const Node* equal = body.operation(Opcode::ValueEqual, kBooleanType, span, std::move(operands));
    return op == BinaryOp::Equal ? equal : body.operation(Opcode::Not, kBooleanType, span, {equal});
  }
  if (isComparison(op) && type == kStringType) {
    const Node* order = body.operation(Opcode::StringCompare, kIntType, span, std::move(operands));
    return body.operation(row.onInts, kBooleanType, span, {order, body.zero(kIntType, span)});
  }
  if (op == BinaryOp::Add && (type == kStringType || described.kind == TypeKind::List)) {
    return body.operation(Opcode::Concatenate, type, span, std::move(operands), {type});
  }
  return nullptr;
}

void reportOperands(Body& body, BinaryOp op, const Node& left, const Node& right, Span span) {
  const Model& model = body.model();
  Remarks remarks = body.report(Code::TypeMismatch, span, "`{}` does not work on {} and {}", ast::spelling(op),
                                typeOfValue(body, left), typeOfValue(body, right));
  const auto either = [&](TypeKind kind) {
    return kindOf(model, left.type) == kind || kindOf(model, right.type) == kind;
  };
  if (op == BinaryOp::Add && either(TypeKind::List)) {
    remarks.advise("`+` joins two lists of one type; for one more item, write `items + [item]`");
  } else if ((op == BinaryOp::Add || op == BinaryOp::Remainder) && either(TypeKind::String)) {
    remarks.advise("put the value inside the string, in braces: `\"hull {{hull}}\"`");
  } else if (op == BinaryOp::Multiply && either(TypeKind::List)) {
    remarks.advise("for copies of an item, write `List::filled(count, item)`");
  } else if (isComparison(op) && !isEquality(op) && left.type == kBooleanType && isNumber(right.type)) {
    remarks.advise("comparisons do not chain: write `a < b && b < c`");
  } else if (op == BinaryOp::BitXor && isNumber(left.type)) {
    remarks.advise("`^` is exclusive or; for a power, write `Math::pow(x, y)`");
  } else if (isComparison(op) && either(TypeKind::Enum)) {
    remarks.advise("compare an enum with one of its own values, written as in `Zone::Hand`");
  } else if (isEquality(op) && (typeOfValue(body, left) == "`null`" || typeOfValue(body, right) == "`null`")) {
    remarks.advise(
        "only a reference to an object can be null; test a map's key with `contains`, a list with `isEmpty`");
  } else if (isComparison(op) && !isEquality(op)) {
    remarks.advise("only two numbers, two strings or two values of an enum have an order");
  } else if (isEquality(op)) {
    remarks.advise("convert one side, so that both have one type");
  }
}

const Node* checkTypeTest(Body& body, Opcode opcode, const ast::Expr& operand, const ast::Type& written, Span span) {
  const Node* value = checkValue(body, operand);
  const TypeId type = resolveType(body.model(), body.home(), written);
  if (value->failed() || type == kErrorType) return body.error(span);
  if (objectOf(body.model(), value->type) == nullptr || objectOf(body.model(), type) == nullptr) {
    const TypeId wrong = objectOf(body.model(), type) == nullptr ? type : value->type;
    Remarks remarks = body.report(Code::TypeMismatch, span, "`{}` is only for objects, not for `{}`",
                                  opcode == Opcode::Is ? "is" : "as", typeName(body.model(), wrong));
    if (type == kIntType) remarks.advise("make an int with `Math::round`, `Math::trunc` or `text.toInt()`");
    if (type == kFloatType) remarks.advise("an int becomes a float beside one: `1.0 * n`");
    remarks.advise("the type of any other value is known without a test");
    return body.error(span);
  }
  return body.operation(opcode, opcode == Opcode::Is ? kBooleanType : type, span, {value}, {type});
}

}  // namespace

bool isComparison(BinaryOp op) { return op >= BinaryOp::Equal && op <= BinaryOp::GreaterEqual; }

const Node* applyOperator(Body& body, BinaryOp op, const Node* left, const Node* right, Site site) {
  if (left->failed() || right->failed()) return body.error(site.span);
  Model& model = body.model();
  std::optional<TypeId> type = commonType(model, left->type, right->type);
  if (op == BinaryOp::Add && kindOf(model, site.hint) == TypeKind::List && isSubtype(model, left->type, site.hint) &&
      isSubtype(model, right->type, site.hint)) {
    type = site.hint;
  }
  if (const Node* applied = type ? applyTo(body, op, *type, {left, right}, site.span) : nullptr) return applied;
  reportOperands(body, op, *left, *right, site.span);
  return body.error(site.span);
}

const Node* check(Body& body, const ast::Binary& binary, Site site) {
  if (binary.op == BinaryOp::And || binary.op == BinaryOp::Or) {
    return body.node(binary.op == BinaryOp::And ? NodeKind::And : NodeKind::Or, kBooleanType, site.span,
                     {checkAs(body, *binary.left, kBooleanType), checkAs(body, *binary.right, kBooleanType)});
  }
  const bool joinsLists = binary.op == BinaryOp::Add && kindOf(body.model(), site.hint) == TypeKind::List;
  const bool passesHint = joinsLists || site.hint == kErrorType;
  const NodeList operands = checkPeers(body, {binary.left, binary.right}, passesHint ? site.hint : kNoHint);
  return applyOperator(body, binary.op, operands[0], operands[1], site);
}

const Node* check(Body& body, const ast::Unary& unary, Site site) {
  if (unary.op == ast::UnaryOp::Not) {
    return body.operation(Opcode::Not, kBooleanType, site.span, {checkAs(body, *unary.operand, kBooleanType)});
  }
  const Node* operand = checkValue(body, *unary.operand);
  const TypeId type = operand->type;
  const bool complements = unary.op == ast::UnaryOp::Complement;
  if (type != kIntType && (type != kFloatType || complements)) {
    if (operand->failed()) return operand;
    body.report(Code::TypeMismatch, site.span, "`{}` does not work on {}", ast::spelling(unary.op),
                typeOfValue(body, *operand))
        .advise("{}", type == kBooleanType ? "the opposite of a boolean is `!x`"
                                           : "it needs a number; to sort the other way, use `reversed()`");
    return body.error(site.span);
  }
  if (unary.op == ast::UnaryOp::Plus) return body.node(NodeKind::Sequence, type, site.span, {operand});
  const Opcode negate = type == kIntType ? Opcode::IntNegate : Opcode::FloatNegate;
  return body.operation(complements ? Opcode::BitNot : negate, type, site.span, {operand});
}

const Node* check(Body& body, const ast::Conditional& conditional, Site site) {
  const Node* condition = checkAs(body, *conditional.condition, kBooleanType);
  NodeList outcomes = checkPeers(body, {conditional.whenTrue, conditional.whenFalse}, site.hint);
  const TypeId type = unify(body, outcomes, site.hint);
  return body.node(NodeKind::Choice, type, site.span, {condition, outcomes[0], outcomes[1]});
}

const Node* check(Body& body, const ast::Is& test, Site site) {
  return checkTypeTest(body, Opcode::Is, *test.operand, *test.type, site.span);
}

const Node* check(Body& body, const ast::As& cast, Site site) {
  return checkTypeTest(body, Opcode::As, *cast.operand, *cast.type, site.span);
}

}  // namespace pbml::sema
