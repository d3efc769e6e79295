#include "compiler/sema/bodies/expressions.hpp"

#include <bit>
#include <variant>

#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

const Node* check(Body& body, const ast::Error& /*error*/, Site site) { return body.error(site.span); }

const Node* check(Body& body, const ast::IntLiteral& literal, Site site) {
  return body.scalar(kIntType, literal.value, site.span);
}

const Node* check(Body& body, const ast::FloatLiteral& literal, Site site) {
  return body.scalar(kFloatType, std::bit_cast<int64_t>(literal.value), site.span);
}

const Node* check(Body& body, const ast::BoolLiteral& literal, Site site) {
  return body.scalar(kBooleanType, literal.value ? 1 : 0, site.span);
}

const Node* check(Body& body, const ast::StringLiteral& literal, Site site) {
  return body.text(literal.value, site.span);
}

const Node* check(Body& body, const ast::Interpolation& interpolation, Site site) {
  NodeList parts;
  for (const ast::Expr* part : interpolation.parts) parts.push_back(checkValue(body, *part));
  const auto count = static_cast<uint32_t>(parts.size());
  return body.operation(Opcode::Interpolate, kStringType, site.span, std::move(parts), {count});
}

const Node* check(Body& body, const ast::Null& /*null*/, Site site) {
  const bool fitsHint = site.hint == kErrorType || kindOf(body.model(), site.hint) == TypeKind::Object;
  return body.zero(fitsHint ? site.hint : kAnyObjectType, site.span);
}

const Node* check(Body& body, const ast::World& /*world*/, Site site) {
  return body.operation(Opcode::World, body.model().objects[kWorldClass].type, site.span);
}

const Node* check(Body& body, const ast::ObjectType& /*type*/, Site site) {
  if (site.hint != kErrorType) body.report(Code::TypeMismatch, site.span, "`object` is a type, not a value");
  return body.error(site.span);
}

}  // namespace

const Node* checkExpression(Body& body, const ast::Expr& expression, TypeId hint) {
  const Site site{expression.span, hint};
  const Node* checked = std::visit([&](const auto& kind) { return check(body, kind, site); }, expression.node);
  if (body.model().keepsIndex) body.model().expressionTypes.push_back({expression.span, checked->type});
  return checked;
}

const Node* checkValue(Body& body, const ast::Expr& expression, TypeId hint) {
  const Node* value = checkExpression(body, expression, hint);
  if (value->type != kVoidType) return value;
  const auto* call = expression.as<ast::Call>();
  const std::string_view callee = body.model().source(call == nullptr ? expression.span : call->callee->span);
  Remarks remarks = body.report(Code::TypeMismatch, expression.span, "`{}` gives no value", callee);
  if (value->is(Opcode::Call) || value->is(Opcode::CallMethod)) {
    remarks.advise("to return one, it needs a type before its name where it is declared, as in `int f()`");
  }
  remarks.advise("call it as a statement of its own");
  return body.error(expression.span);
}

const Node* checkAs(Body& body, const ast::Expr& expression, TypeId wanted) {
  return convert(body, checkValue(body, expression, wanted), wanted);
}

const Node* checkOrphans(Body& body, const ast::ExprList& expressions, Span span) {
  for (const ast::Expr* expression : expressions) checkExpression(body, *expression, kErrorType);
  return body.error(span);
}

}  // namespace pbml::sema
