#include <algorithm>

#include "compiler/ide/format/layout.hpp"

namespace pbml::ide {

void Layout::file(const ast::File& tree) {
  for (const ast::Decl* node : tree.declarations) declaration(*node);
  out_.upTo(static_cast<uint32_t>(tree.source->text().size()));
  out_.finish();
}

void Layout::declaration(const ast::Decl& node) {
  // A lone `;` has no node, and stays with what it follows.
  out_.upTo(node.span.begin);
  out_.itemBreak(Break::Always);
  whole(node);
}

void Layout::members(const ast::DeclList& list, uint32_t end) {
  out_.upTo("{");
  out_.beginGroup(Wrap::All);
  out_.token();
  out_.indent(kBlockIndent);
  if (!list.empty()) {
    out_.upTo(list.front()->span.begin);
    out_.lineBreak(list.size() == 1 && list.front()->is<ast::Attributes>() ? Break::OrSpace : Break::Always);
  }
  for (const ast::Decl* member : list) declaration(*member);
  out_.upTo(end - 1);
  out_.closingBreak(list.empty() ? Break::OrNothing : Break::OrSpace);
  out_.token();
  out_.endGroup();
}

void Layout::parameters(const ast::Name& name, const std::vector<ast::Parameter>& list) {
  out_.upTo(name.span.end);
  out_.glue();
  this->list(list.size(), Wrap::All, [&](size_t i) {
    const ast::Parameter& item = list[i];
    type(item.type);
    for (const ast::Expr* value :
         {item.low, item.high, item.domain, item.domainEnd, item.leastCount, item.mostCount, item.defaultValue})
      expression(value);
    out_.upTo(item.span.end);
  });
}

void Layout::condition(const ast::Expr* value) {
  if (value == nullptr) return;
  expression(value);
  out_.token();
}

void Layout::write(const ast::State& node, Span span) {
  condition(node.visibility.condition);
  condition(node.condition);
  members(node.members, span.end);
}

void Layout::write(const ast::Enum& node, Span /*span*/) {
  constexpr size_t kMostOnOwnLines = 12;
  if (node.table) return;
  const bool documented = std::ranges::any_of(node.values, [](const auto& value) { return !value.doc.empty(); });
  out_.upTo("{");
  list(node.values.size(), node.values.size() > kMostOnOwnLines && !documented ? Wrap::AsNeeded : Wrap::All,
       [&](size_t i) { out_.upTo(node.values[i].was.value_or(node.values[i].name).span.end); });
}

void Layout::write(const ast::Const& node, Span /*span*/) {
  type(node.type);
  for (const ast::Expr* value : {node.low, node.high, node.value}) expression(value);
}

void Layout::write(const ast::Test& node, Span /*span*/) {
  out_.upTo(node.titleSpan.end);
  if (out_.next().is("(")) list(node.settings.size(), Wrap::All, [&](size_t i) { expression(node.settings[i].value); });
  block(node.body.statements, node.body.span, false);
}

void Layout::write(const ast::Function& node, Span /*span*/) {
  condition(node.visibility.condition);
  type(node.result);
  if (node.guard != nullptr) {
    guardedHead(node);
  } else {
    parameters(node.was.value_or(node.name), node.parameters);
  }
  if (node.body) body(*node.body);
}

/// A head that is too long breaks before its guard, rather than inside its parameters.
void Layout::guardedHead(const ast::Function& node) {
  out_.upTo(node.name.span.begin);
  out_.beginGroup(Wrap::AsNeeded);
  parameters(node.was.value_or(node.name), node.parameters);
  out_.indent(kContinuationIndent);
  out_.lineBreak(Break::OrSpace);
  out_.beginGroup(Wrap::All);
  out_.upTo(node.guard->span.begin);
  series(node.guardReason == nullptr ? 1 : 2, [&](size_t i) { expression(i == 0 ? node.guard : node.guardReason); });
  out_.token();
  if (node.handles) out_.upTo(node.handles->span.end);
  out_.endGroup();
  out_.indent(-kContinuationIndent);
  out_.endGroup();
}

void Layout::write(const ast::Attributes& node, Span /*span*/) {
  condition(node.visibility.condition);
  type(node.type);
  out_.upTo(node.variables.front().name.span.begin);
  series(node.variables.size(), [&](size_t i) {
    const ast::Variable& variable = node.variables[i];
    out_.upTo(variable.was.value_or(variable.name).span.end);
    expression(variable.value);
  });
}

void Layout::write(const ast::Device& node, Span /*span*/) {
  condition(node.visibility.condition);
  out_.upTo(node.was.value_or(node.name).span.end);
  if (out_.next().is("{")) fields(node.fields);
}

void Layout::write(const ast::Listener& node, Span /*span*/) {
  parameters(node.event, node.parameters);
  condition(node.condition);
  body(node.body);
}

void Layout::write(const ast::When& node, Span /*span*/) {
  condition(node.condition);
  body(node.body);
}

void Layout::write(const ast::Effect& node, Span /*span*/) {
  out_.beginGroup(Wrap::All);
  out_.upTo(node.stat.span.end);
  if (node.key != nullptr) out_.glue();
  for (const ast::Expr* value : {node.key, node.amount, node.layer}) expression(value);
  if (const std::optional<ast::Name>& reach = node.range ? node.range : node.to) out_.upTo(reach->span.end);
  out_.indent(kContinuationIndent);
  if (node.each) {
    out_.upTo("for");
    out_.lineBreak(Break::OrSpace);
    iteration(*node.each);
  }
  if (node.condition != nullptr) {
    out_.upTo("when");
    out_.lineBreak(Break::OrSpace);
    condition(node.condition);
  }
  out_.indent(-kContinuationIndent);
  out_.endGroup();
}

}  // namespace pbml::ide
