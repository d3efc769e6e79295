#include <algorithm>
#include <optional>

#include "compiler/sema/bodies/expressions.hpp"
#include "compiler/sema/model/type_rules.hpp"
#include "core/text/terminal_text.hpp"

namespace pbml::sema {
namespace {

bool isNull(const Body& body, const Node& value) {
  return value.is(Opcode::Constant) && body.model().source(value.span) == "null";
}

/// Source text to which an operator or a dot can be added.
std::string operandText(const Body& body, const Node& value) {
  constexpr size_t kLongest = 40;
  const std::string_view source = body.model().source(value.span);
  const bool needsParentheses = source.find(' ') != std::string_view::npos && !source.ends_with(')');
  const std::string text = abbreviate(source, kLongest);
  return needsParentheses ? "(" + text + ")" : text;
}

void adviseOnCondition(const Body& body, Remarks& remarks, const Node& value) {
  const Type found = typeInfo(body.model(), value.type);
  const std::string source = operandText(body, value);
  if (isNumber(value.type)) remarks.advise("compare it: `{} != 0`", source);
  if (found.kind == TypeKind::Object) remarks.advise("compare it: `{} != null`", source);
  if (found.onHeap() && found.kind != TypeKind::Struct) remarks.advise("test it: `!{}.isEmpty()`", source);
}

void adviseOnConversion(const Body& body, Remarks& remarks, const Node& value, TypeId wanted) {
  const Model& model = body.model();
  const Type found = typeInfo(model, value.type);
  const Type needed = typeInfo(model, wanted);
  const std::string source = operandText(body, value);
  const std::string name = typeName(model, wanted);
  if (isNull(body, value)) {
    remarks.advise("only a reference to an object can be null");
  } else if (wanted == kBooleanType) {
    adviseOnCondition(body, remarks, value);
  } else if (wanted == kIntType && value.type == kFloatType) {
    remarks.advise("say how to round it: `Math::round`, `Math::floor`, `Math::ceil` or `Math::trunc`");
  } else if (isNumber(wanted) && value.type == kStringType) {
    remarks.advise("if it spells a number, write `{}.{}()`", source, wanted == kIntType ? "toInt" : "toFloat");
  } else if (isNumber(wanted) && value.type == kBooleanType) {
    remarks.advise("write `{} ? 1 : 0`", source);
  } else if (wanted == kStringType) {
    remarks.advise("to get its text, write `\"{{{}}}\"`", source);
  } else if (needed.kind == TypeKind::Enum) {
    remarks.advise("name one of its values, such as `{}::{}`", name,
                   model.program.enums[needed.declaration].values.empty()
                       ? "…"
                       : model.program.enums[needed.declaration].values[0]);
  } else if (needed.kind == TypeKind::Object && isSubtype(model, wanted, value.type)) {
    remarks.advise(
        "write `{0} as {1}`, which gives null if it is none{2}", source, name,
        value.type == kAnyObjectType ? fmt::format("; a list of mixed classes can be given a type, `{}[]`", name) : "");
  } else if (needed.kind == TypeKind::Map && source == "[]") {
    remarks.replace(value.span, "[:]");
  } else if (needed.kind == TypeKind::List && converts(model, value.type, needed.element)) {
    remarks.advise("for a list of one, write `[{}]`", source);
  } else if (needed.kind == TypeKind::List && found.kind == TypeKind::List &&
             converts(model, found.element, needed.element)) {
    remarks.advise("convert each item: `[x for x in {}]`", source);
  }
}

/// The lower an expression's rank, the surer it is of its type.
int hintRank(const ast::Expr& expression) {
  if (needsHint(expression)) return 2;
  return expression.is<ast::ListLiteral>() || expression.is<ast::MapLiteral>() ? 1 : 0;
}

}  // namespace

std::string typeOfValue(const Body& body, const Node& value) {
  if (isNull(body, value)) return "`null`";
  if (body.model().source(value.span) == "[]") return "an empty list";
  return fmt::format("`{}`", typeName(body.model(), value.type));
}

const Node* convert(Body& body, const Node* value, TypeId wanted) {
  if (value->type == kIntType && wanted == kFloatType) {
    return body.operation(Opcode::IntToFloat, kFloatType, value->span, {value});
  }
  if (isSubtype(body.model(), value->type, wanted)) return value;
  Remarks remarks = body.report(Code::TypeMismatch, value->span, "expected `{}`, but this is {}",
                                typeName(body.model(), wanted), typeOfValue(body, *value));
  adviseOnConversion(body, remarks, *value, wanted);
  return body.error(value->span);
}

bool needsHint(const ast::Expr& expression) {
  if (const auto* list = expression.as<ast::ListLiteral>()) {
    return std::all_of(list->items.begin(), list->items.end(), [](const ast::Expr* item) { return needsHint(*item); });
  }
  if (const auto* map = expression.as<ast::MapLiteral>()) {
    return std::all_of(map->entries.begin(), map->entries.end(),
                       [](const ast::MapEntry& entry) { return needsHint(*entry.value); });
  }
  if (const auto* choice = expression.as<ast::Conditional>()) {
    return needsHint(*choice->whenTrue) && needsHint(*choice->whenFalse);
  }
  return expression.is<ast::Null>();
}

NodeList checkPeers(Body& body, const ast::ExprList& expressions, TypeId hint) {
  NodeList values(expressions.size());
  TypeId soFar = kNoHint;
  for (int rank = 0; rank <= 2; ++rank) {
    for (size_t index = 0; index < expressions.size(); ++index) {
      if (values[index] != nullptr || hintRank(*expressions[index]) != rank) continue;
      values[index] = checkValue(body, *expressions[index], hint == kNoHint && rank > 0 ? soFar : hint);
      const TypeId type = values[index]->type;
      soFar = soFar == kNoHint ? type : commonType(body.model(), soFar, type).value_or(soFar);
    }
  }
  return values;
}

TypeId unify(Body& body, NodeList& values, TypeId hint) {
  const auto fitsHint = [&](const Node* value) { return converts(body.model(), value->type, hint); };
  TypeId type = hint;
  if (hint == kNoHint || !std::all_of(values.begin(), values.end(), fitsHint)) {
    type = values.front()->type;
    for (const Node* value : values) {
      const std::optional<TypeId> common = commonType(body.model(), type, value->type);
      if (!common && hint != kNoHint) type = hint;
      if (!common) break;
      type = *common;
    }
  }
  bool failed = false;
  for (const Node*& value : values) {
    if (!failed) value = convert(body, value, type);
    failed = failed || value->failed();
  }
  return failed ? kErrorType : type;
}

}  // namespace pbml::sema
