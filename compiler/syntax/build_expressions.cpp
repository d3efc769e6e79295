#include <fmt/core.h>

#include <algorithm>

#include "compiler/syntax/ast_children.hpp"
#include "compiler/syntax/literals.hpp"
#include "compiler/syntax/tree_builder.hpp"

namespace pbml::syntax {
namespace {

using ast::BinaryOp;

/// Room for a thousand terms that are not simple themselves.
constexpr uint32_t kMaxExpressionHeight = 1200;
// Statements nest twice as deep as brackets, and a type may hang from the last expression.
static_assert(kMaxExpressionHeight + 3 * kMaxNesting < ast::kMaxTreeDepth);

/// Each `for` of a comprehension nests the checker's recursion, and each key costs a sort of all the others.
constexpr size_t kMostClauses = 8;

Span joined(Span first, Span last) { return {first.file, first.begin, last.end}; }

ast::UnaryOp unaryOperator(const Token& symbol) {
  switch (symbol.type) {
    case Rules::MINUS: return ast::UnaryOp::Negate;
    case Rules::PLUS: return ast::UnaryOp::Plus;
    case Rules::BANG: return ast::UnaryOp::Not;
    default: return ast::UnaryOp::Complement;
  }
}

}  // namespace

ast::Expr* TreeBuilder::addExpression(ExprNode node, Span span) {
  ast::Expr& added = file_.expressions.emplace_back(ast::Expr{{std::move(node), span}, file_.expressionCount()});
  uint16_t below = 0;
  ast::forEachChild(added, [&](const ast::Expr& child) { below = std::max(below, heights_[child.index]); });
  if (below >= kMaxExpressionHeight) {
    throw GiveUp{{Code::Limit,
                  {span.file, span.begin, span.begin},
                  fmt::format("this expression chains more than {} operations", kMaxExpressionHeight),
                  {},
                  Fix{"split it over several statements, or put the values in a list"}}};
  }
  heights_.push_back(below + 1);
  return &added;
}

const ast::Expr* TreeBuilder::condition(Rules::ConditionContext* context) {
  if (context == nullptr) return nullptr;
  if (!context->exception) return expression(context->value);
  ++brokenParts_;
  return addExpression(ast::Error{}, span(*context));
}

ast::ExprList TreeBuilder::expressions(const std::vector<Rules::ExpressionContext*>& contexts) {
  ast::ExprList list;
  list.reserve(contexts.size());
  for (Rules::ExpressionContext* context : contexts) list.push_back(expression(context));
  return list;
}

ast::Expr* TreeBuilder::expression(Rules::ExpressionContext* context) {
  if (context == nullptr) return nullptr;
  const Operations& operations = context->rest;
  size_t next = 0;
  ast::Expr* last = group(operand(*context->first), operations, next, 0);
  // Only `?:` is left between the groups, and it nests to the right.
  std::vector<ast::Conditional> choices;
  while (next < operations.size()) {
    Rules::OperationContext& choice = *operations[next++];
    choices.push_back({last, expression(choice.whenTrue), nullptr});
    last = group(operand(*choice.right), operations, next, 0);
  }
  for (; !choices.empty(); choices.pop_back()) {
    choices.back().whenFalse = last;
    last = addExpression(choices.back(), joined(choices.back().condition->span, last->span));
  }
  return last;
}

/// Precedence climbing: joins to `left` the operations from `next` on that bind at least as tightly as `loosest`.
ast::Expr* TreeBuilder::group(ast::Expr* left, const Operations& operations, size_t& next, int loosest) {
  while (next < operations.size() && operations[next]->whenTrue == nullptr) {
    Rules::OperationContext& operation = *operations[next];
    const BinaryOp op = operation.tested != nullptr ? BinaryOp::Less : binaryOperator(operation);
    if (ast::precedence(op) < loosest) break;
    ++next;
    const Token& symbol = token(operation.start);
    if (operation.tested != nullptr) {
      const ast::Type* tested = type(operation.tested);
      const Span whole = joined(left->span, tested->span);
      left =
          symbol.is("is") ? addExpression(ast::Is{left, tested}, whole) : addExpression(ast::As{left, tested}, whole);
      continue;
    }
    const Span opSpan = operation.shift == nullptr ? span(symbol) : joined(span(symbol), span(token(operation.shift)));
    if (opSpan.end - opSpan.begin > 2) error(opSpan, "`>>` has no space in it", {"write `>>`", ">>", opSpan});
    const ast::Expr* right = group(operand(*operation.right), operations, next, ast::precedence(op) + 1);
    left = addExpression(ast::Binary{op, opSpan, left, right}, joined(left->span, right->span));
  }
  return left;
}

BinaryOp TreeBuilder::binaryOperator(Rules::OperationContext& context) const {
  return context.shift != nullptr ? BinaryOp::ShiftRight : ast::binaryOperator(token(context.start).text);
}

ast::Expr* TreeBuilder::operand(Rules::OperandContext& context) {
  size_t prefixes = context.prefixes.size();
  const auto prefix = [&](size_t index) -> const Token& { return token(context.prefixes[index]->start); };
  ast::Expr* result = nullptr;
  if (prefixes > 0 && prefix(prefixes - 1).is("-") && context.suffixes.empty() && context.literal != nullptr &&
      token(context.literal).kind == TokenKind::Number) {
    const Token& number = token(context.literal);
    result = addExpression(literal(number, true), joined(span(prefix(--prefixes)), span(number)));
  } else {
    result = primary(context);
  }
  for (Rules::SuffixContext* suffix : context.suffixes) result = suffixed(result, *suffix);
  while (prefixes-- > 0) {
    const Token& symbol = prefix(prefixes);
    result = addExpression(ast::Unary{unaryOperator(symbol), result}, joined(span(symbol), result->span));
  }
  return result;
}

ast::Expr* TreeBuilder::primary(Rules::OperandContext& context) {
  if (context.id != nullptr) return named(context);
  if (context.literal != nullptr) {
    return addExpression(literal(token(context.literal), false), span(token(context.literal)));
  }
  if (context.text != nullptr) return addExpression(interpolation(*context.text), span(*context.text));
  if (context.list != nullptr) return addExpression(collection(*context.list), span(*context.list));
  if (context.created != nullptr) {
    const Span whole = joined(span(tokens_[context.created->start->getTokenIndex() - 1]), span(*context.values));
    return addExpression(ast::New{name(context.created), fields(context.values)}, whole);
  }
  ast::Expr* inner = expression(context.inner);
  inner->span = joined(span(tokens_[context.inner->start->getTokenIndex() - 1]), span(token(context.closing)));
  return inner;
}

ast::Expr* TreeBuilder::named(Rules::OperandContext& context) {
  const ast::Name first = name(context.id);
  if (context.values != nullptr) {
    return addExpression(ast::StructLiteral{first, fields(context.values)}, joined(first.span, span(*context.values)));
  }
  if (context.scoped == nullptr) return called(addExpression(ast::Identifier{first}, first.span), context.call);
  const ast::Name second = name(context.scoped);
  return called(addExpression(ast::Scoped{first, second}, joined(first.span, second.span)), context.call);
}

ast::Expr* TreeBuilder::suffixed(ast::Expr* object, Rules::SuffixContext& context) {
  if (context.index != nullptr) {
    return addExpression(ast::Index{object, expression(context.index)}, joined(object->span, span(context)));
  }
  const ast::Name member = name(context.id);
  return called(addExpression(ast::Access{object, member}, joined(object->span, member.span)), context.call);
}

ast::Expr* TreeBuilder::called(ast::Expr* callee, Rules::ArgumentsContext* context) {
  if (context == nullptr) return callee;
  return addExpression(ast::Call{callee, expressions(context->items)}, joined(callee->span, span(*context)));
}

TreeBuilder::ExprNode TreeBuilder::literal(const Token& token, bool negated) {
  switch (token.type) {
    case Rules::INT_LITERAL:
      if (const std::optional<int64_t> value = intValue(token.text, negated)) return ast::IntLiteral{*value};
      error(span(token), "this number is too large for an int, which ends at 9223372036854775807",
            {"add `.0` to make it a float"});
      return ast::Error{};
    case Rules::FLOAT_LITERAL:
      if (const std::optional<double> value = floatValue(token.text))
        return ast::FloatLiteral{negated ? -*value : *value};
      error(span(token), "this number is outside the range of a float", {"stay between 1e-307 and 1e308"});
      return ast::Error{};
    case Rules::STRING_LITERAL: return ast::StringLiteral{stringValue(file_.id, token, file_.diagnostics)};
    case Rules::TRUE: return ast::BoolLiteral{true};
    case Rules::FALSE: return ast::BoolLiteral{false};
    case Rules::NULL_WORD: return ast::Null{};
    case Rules::SELF: return ast::Self{};
    case Rules::WORLD: return ast::World{};
    default: return ast::ObjectType{};
  }
}

TreeBuilder::ExprNode TreeBuilder::interpolation(Rules::InterpolationContext& context) {
  ast::Interpolation result;
  for (size_t i = 0; i < context.pieces.size(); ++i) {
    const Token& piece = token(context.pieces[i]);
    std::string text = stringValue(file_.id, piece, file_.diagnostics);
    if (!text.empty()) result.parts.push_back(addExpression(ast::StringLiteral{std::move(text)}, span(piece)));
    if (i < context.items.size()) result.parts.push_back(expression(context.items[i]));
  }
  return result;
}

TreeBuilder::ExprNode TreeBuilder::collection(Rules::CollectionContext& context) {
  if (context.loops != nullptr) return comprehension(context);
  if (context.colon == nullptr) return ast::ListLiteral{expressions(context.items)};
  ast::MapLiteral map;
  for (size_t i = 0; i < context.items.size(); ++i) {
    map.entries.push_back({expression(context.items[i]), expression(context.values[i])});
  }
  return map;
}

TreeBuilder::ExprNode TreeBuilder::comprehension(Rules::CollectionContext& context) {
  const Rules::ComprehensionContext& loops = *context.loops;
  if (std::max(loops.clauses.size(), loops.sortKeys.size()) > kMostClauses) {
    throw GiveUp{{Code::Limit,
                  span(token(context.start)),
                  fmt::format("a comprehension has at most {0} `for`s and {0} keys to order by", kMostClauses),
                  {},
                  Fix{"build the list in several steps"}}};
  }
  const bool isMap = context.colon != nullptr;
  ast::Comprehension result{isMap ? expression(context.items.front()) : nullptr,
                            expression((isMap ? context.values : context.items).front()),
                            {},
                            {}};
  for (Rules::ForClauseContext* clause : loops.clauses)
    result.clauses.push_back({iteration(*clause->each), expression(clause->filter)});
  result.sortKeys = expressions(loops.sortKeys);
  return result;
}

ast::Iteration TreeBuilder::iteration(Rules::IterationContext& context) {
  return {name(context.first), optionalName(context.second), expression(context.source), expression(context.rangeEnd)};
}

std::vector<ast::FieldValue> TreeBuilder::fields(Rules::FieldsContext* context) {
  std::vector<ast::FieldValue> values;
  if (context == nullptr) return values;
  noteRepairs(*context);
  for (size_t i = 0; i < context->items.size(); ++i)
    values.push_back({name(context->ids[i]), expression(context->items[i])});
  return values;
}

}  // namespace pbml::syntax
