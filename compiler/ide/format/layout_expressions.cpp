#include <algorithm>

#include "compiler/ide/format/layout.hpp"

namespace pbml::ide {
namespace {

/// Whether it ends in a bracket of its own, which the bracket of a call can hug.
bool isBracketed(const ast::Expr& node) {
  return node.is<ast::ListLiteral>() || node.is<ast::MapLiteral>() || node.is<ast::Comprehension>() ||
         node.is<ast::StructLiteral>() || node.is<ast::New>();
}

bool isSingleWord(const ast::Expr* node) {
  return node->is<ast::IntLiteral>() || node->is<ast::FloatLiteral>() || node->is<ast::StringLiteral>() ||
         node->is<ast::BoolLiteral>() || node->is<ast::Null>() || node->is<ast::Identifier>() ||
         node->is<ast::Scoped>();
}

}  // namespace

void Layout::expression(const ast::Expr* node) {
  if (node != nullptr) whole(*node);
}

void Layout::type(const ast::Type* node) {
  if (node == nullptr) return;
  out_.upTo(node->span.begin);
  while (out_.next().begin < node->span.end) {
    const bool opens = out_.next().is("<");
    if (out_.next().isAny({"<", ">", "["})) out_.glue();
    out_.token();
    if (opens) out_.glue();
  }
}

void Layout::list(size_t count, Wrap wrap, const std::function<void(size_t)>& item) {
  const Break edge = out_.next().is("{") && count > 0 ? Break::OrSpace : Break::OrNothing;
  out_.beginGroup(Wrap::All);
  out_.token();
  out_.indent(kBlockIndent);
  bool endsInComma = false;
  if (count > 0) {
    out_.lineBreak(edge);
    if (wrap == Wrap::AsNeeded) out_.beginGroup(wrap);
    for (size_t i = 0; i < count; ++i) {
      out_.itemBreak(Break::OrSpace);
      item(i);
      endsInComma = out_.next().is(",");
      if (endsInComma) out_.token();
    }
    if (wrap == Wrap::AsNeeded) out_.endGroup();
  }
  // A comma after the last item asks for the list to be spread out.
  out_.closingBreak(endsInComma ? Break::Always : edge);
  out_.token();
  out_.endGroup();
}

void Layout::series(size_t count, const std::function<void(size_t)>& item) {
  out_.beginGroup(Wrap::AsNeeded);
  item(0);
  out_.indent(kContinuationIndent);
  for (size_t i = 1; i < count; ++i) {
    out_.token();
    out_.lineBreak(Break::OrSpace);
    item(i);
  }
  out_.indent(-kContinuationIndent);
  out_.endGroup();
}

void Layout::arguments(const ast::ExprList& list) {
  out_.glue();
  if (list.size() == 1 && isBracketed(*list.front())) {
    expression(list.front());
    if (out_.next().is(",")) out_.token();
    return out_.token();
  }
  this->list(list.size(), Wrap::All, [&](size_t i) { expression(list[i]); });
}

void Layout::fields(const std::vector<ast::FieldValue>& list) {
  out_.upTo("{");
  this->list(list.size(), Wrap::All, [&](size_t i) { expression(list[i].value); });
}

/// Its sign is part of it.
void Layout::number(Span span) {
  while (out_.next().begin < span.end) {
    const bool isSign = out_.next().is("-");
    out_.token();
    if (isSign) out_.glue();
  }
}

void Layout::write(const ast::Index& node, Span /*span*/) {
  expression(node.object);
  out_.glue();
  expression(node.index);
}

void Layout::write(const ast::Call& node, Span /*span*/) {
  expression(node.callee);
  arguments(node.arguments);
}

void Layout::write(const ast::Unary& node, Span /*span*/) {
  out_.upTo(node.operand->span.begin);
  out_.glue();
  expression(node.operand);
}

void Layout::write(const ast::Binary& node, Span /*span*/) {
  // The operations of one precedence, from the last to the first, wrap as one run.
  std::vector<const ast::Binary*> chain{&node};
  while (const auto* left = chain.back()->left->as<ast::Binary>()) {
    const bool parenthesised = chain.back()->left->span.end != left->right->span.end;
    if (parenthesised || ast::precedence(left->op) != ast::precedence(node.op)) break;
    chain.push_back(left);
  }
  out_.upTo(chain.back()->left->span.begin);
  out_.beginGroup(Wrap::AsNeeded);
  expression(chain.back()->left);
  out_.indent(kContinuationIndent);
  for (; !chain.empty(); chain.pop_back()) {
    out_.token();
    if (chain.back()->op == ast::BinaryOp::ShiftRight) {
      out_.glue();
      out_.token();
    }
    out_.lineBreak(Break::OrSpace);
    expression(chain.back()->right);
  }
  out_.indent(-kContinuationIndent);
  out_.endGroup();
}

void Layout::write(const ast::Conditional& node, Span /*span*/) {
  const auto chained = [](const ast::Conditional& choice) -> const ast::Conditional* {
    const auto* next = choice.whenFalse->as<ast::Conditional>();
    return next != nullptr && next->whenFalse->span.end == choice.whenFalse->span.end ? next : nullptr;
  };
  const bool isChain = chained(node) != nullptr;
  out_.upTo(node.condition->span.begin);
  out_.beginGroup(Wrap::All);
  for (const ast::Conditional* choice = &node; choice != nullptr; choice = chained(*choice)) {
    expression(choice->condition);
    out_.indent(kContinuationIndent);
    if (!isChain) out_.lineBreak(Break::OrSpace);
    expression(choice->whenTrue);
    out_.lineBreak(Break::OrSpace);
    out_.token();
    if (chained(*choice) == nullptr) expression(choice->whenFalse);
    out_.indent(-kContinuationIndent);
  }
  out_.endGroup();
}

void Layout::write(const ast::Is& node, Span /*span*/) {
  expression(node.operand);
  type(node.type);
}

void Layout::write(const ast::As& node, Span /*span*/) {
  expression(node.operand);
  type(node.type);
}

void Layout::write(const ast::ListLiteral& node, Span /*span*/) {
  out_.upTo("[");
  list(node.items.size(), std::ranges::all_of(node.items, isSingleWord) ? Wrap::AsNeeded : Wrap::All,
       [&](size_t i) { expression(node.items[i]); });
}

void Layout::write(const ast::MapLiteral& node, Span /*span*/) {
  if (node.entries.empty()) return;
  out_.upTo("[");
  list(node.entries.size(), Wrap::All, [&](size_t i) {
    expression(node.entries[i].key);
    expression(node.entries[i].value);
  });
}

void Layout::write(const ast::Comprehension& node, Span /*span*/) {
  out_.upTo("[");
  list(1, Wrap::All, [&](size_t /*index*/) {
    expression(node.key);
    expression(node.item);
    for (const ast::ForClause& clause : node.clauses) {
      out_.lineBreak(Break::OrSpace);
      iteration(clause.iteration);
      if (clause.filter != nullptr) out_.lineBreak(Break::OrSpace);
      expression(clause.filter);
    }
    if (!node.sortKeys.empty()) out_.lineBreak(Break::OrSpace);
    for (const ast::Expr* key : node.sortKeys) expression(key);
  });
}

}  // namespace pbml::ide
