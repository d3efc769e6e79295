#include "compiler/ide/format/layout.hpp"

namespace pbml::ide {
namespace {

bool holdsStatements(const ast::Stmt& node) {
  return node.is<ast::Block>() || node.is<ast::If>() || node.is<ast::While>() || node.is<ast::For>() ||
         node.is<ast::ForIn>() || node.is<ast::Switch>();
}

bool isOneSimpleStatement(const ast::StmtList& list) { return list.size() == 1 && !holdsStatements(*list.front()); }

}  // namespace

void Layout::block(const ast::StmtList& statements, Span span, bool mayShareLine) {
  out_.upTo(span.begin);
  out_.beginGroup(Wrap::All);
  out_.token();
  out_.indent(kBlockIndent);
  if (!statements.empty())
    out_.lineBreak(mayShareLine && isOneSimpleStatement(statements) ? Break::OrSpace : Break::Always);
  for (const ast::Stmt* node : statements) statement(*node);
  out_.closingBreak(statements.empty() ? Break::OrNothing : Break::OrSpace);
  out_.token();
  out_.endGroup();
}

void Layout::statement(const ast::Stmt& node) {
  out_.itemBreak(Break::Always);
  whole(node);
}

/// Writes the body of an `if` or a loop, and says whether it has braces.
bool Layout::controlled(const ast::Stmt& node) {
  out_.upTo(node.span.begin);
  if (node.is<ast::Block>()) {
    const bool braced = out_.next().is("{");
    whole(node);
    return braced;
  }
  out_.beginGroupAtBreak(Wrap::All);
  out_.indent(kBlockIndent);
  out_.lineBreak(holdsStatements(node) ? Break::Always : Break::OrSpace);
  whole(node);
  out_.indent(-kBlockIndent);
  out_.endGroup();
  return false;
}

void Layout::write(const ast::Block& node, Span span) {
  if (out_.next().is("{")) block(node.statements, span, false);
}

void Layout::write(const ast::Locals& node, Span /*span*/) {
  type(node.type);
  out_.upTo(node.variables.front().name.span.begin);
  series(node.variables.size(), [&](size_t i) {
    out_.token();
    expression(node.variables[i].value);
  });
}

void Layout::write(const ast::Assign& node, Span span) {
  if (node.opSpan.begin == span.begin) {
    out_.token();
    out_.glue();
    return expression(node.target);
  }
  expression(node.target);
  if (node.isIncrement) return out_.glue();
  expression(node.value);
}

void Layout::write(const ast::If& node, Span /*span*/) {
  bool braced = true;
  for (const ast::Branch& branch : node.branches) {
    if (!braced) out_.lineBreak(Break::Always);
    condition(branch.condition);
    braced = controlled(*branch.body);
  }
  if (node.otherwise == nullptr) return;
  if (!braced) out_.lineBreak(Break::Always);
  controlled(*node.otherwise);
}

void Layout::write(const ast::While& node, Span /*span*/) {
  condition(node.condition);
  controlled(*node.body);
}

void Layout::write(const ast::For& node, Span /*span*/) {
  for (const ast::Stmt* start : node.start) whole(*start);
  expression(node.condition);
  for (const ast::Stmt* step : node.step) whole(*step);
  controlled(*node.body);
}

void Layout::iteration(const ast::Iteration& node) {
  expression(node.source);
  expression(node.rangeEnd);
}

void Layout::write(const ast::ForIn& node, Span /*span*/) {
  iteration(node.iteration);
  controlled(*node.body);
}

void Layout::write(const ast::Switch& node, Span /*span*/) {
  condition(node.subject);
  out_.token();
  out_.indent(kBlockIndent);
  if (!node.cases.empty()) out_.lineBreak(Break::Always);
  for (const ast::SwitchCase& item : node.cases) switchCase(item);
  out_.closingBreak(Break::Always);
}

void Layout::switchCase(const ast::SwitchCase& node) {
  out_.itemBreak(Break::Always);
  out_.token();
  if (!node.values.empty()) series(node.values.size(), [&](size_t i) { expression(node.values[i]); });
  out_.upTo(node.label.end);
  if (node.statements.size() == 1) {
    controlled(*node.statements.front());
    return;
  }
  out_.indent(kBlockIndent);
  if (!node.statements.empty()) out_.lineBreak(Break::Always);
  for (const ast::Stmt* inner : node.statements) statement(*inner);
  out_.indent(-kBlockIndent);
}

void Layout::write(const ast::Check& node, Span /*span*/) {
  out_.token();
  series(node.message == nullptr ? 1 : 2, [&](size_t i) { expression(i == 0 ? node.condition : node.message); });
}

void Layout::write(const ast::Write& node, Span /*span*/) {
  const bool valueFirst = node.value->span.begin < node.target->span.begin;
  expression(valueFirst ? node.value : node.target);
  expression(valueFirst ? node.target : node.value);
}

void Layout::write(const ast::Emit& node, Span /*span*/) {
  out_.upTo(node.event.span.end);
  arguments(node.arguments);
  expression(node.to);
}

void Layout::write(const ast::Ask& node, Span /*span*/) {
  expression(node.player);
  expression(node.object);
  out_.upTo(node.command.span.end);
  arguments(node.arguments);
}

}  // namespace pbml::ide
