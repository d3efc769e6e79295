#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "compiler/ide/format/token_writer.hpp"
#include "compiler/syntax/ast.hpp"

namespace pbml::ide {

/// Walks a tree without errors, and says where its tokens are joined, spaced, grouped and broken. A node names only
/// the parts that need care: the writer passes over the words between them.
class Layout {
 public:
  explicit Layout(TokenWriter& out) : out_(out) {}

  void file(const ast::File& tree);

 private:
  // layout_declarations.cpp
  void declaration(const ast::Decl& node);
  void members(const ast::DeclList& list, uint32_t end);
  void parameters(const ast::Name& name, const std::vector<ast::Parameter>& list);
  void condition(const ast::Expr* value);
  void guardedHead(const ast::Function& node);
  void write(const ast::Class& node, Span span) { members(node.members, span.end); }
  void write(const ast::Struct& node, Span span) { members(node.members, span.end); }
  void write(const ast::Library& node, Span span) { members(node.members, span.end); }
  void write(const ast::State& node, Span span);
  void write(const ast::Enum& node, Span span);
  void write(const ast::Event& node, Span /*span*/) { parameters(node.name, node.parameters); }
  void write(const ast::Const& node, Span span);
  void write(const ast::Test& node, Span span);
  void write(const ast::Upgrade& node, Span /*span*/) { block(node.body.statements, node.body.span, false); }
  void write(const ast::Function& node, Span span);
  void write(const ast::Attributes& node, Span span);
  void write(const ast::Reveal& node, Span /*span*/) { condition(node.visibility.condition); }
  void write(const ast::Device& node, Span span);
  void write(const ast::Hook& node, Span /*span*/) { body(node.body); }
  void write(const ast::Listener& node, Span span);
  void write(const ast::When& node, Span span);
  void write(const ast::Effect& node, Span span);

  // layout_statements.cpp
  void body(const ast::Body& node) { block(node.statements, node.span, true); }
  void block(const ast::StmtList& statements, Span span, bool mayShareLine);
  void statement(const ast::Stmt& node);
  bool controlled(const ast::Stmt& node);
  void switchCase(const ast::SwitchCase& node);
  void iteration(const ast::Iteration& node);
  void write(const ast::Block& node, Span span);
  void write(const ast::Locals& node, Span span);
  void write(const ast::Assign& node, Span span);
  void write(const ast::Evaluate& node, Span /*span*/) { expression(node.expression); }
  void write(const ast::If& node, Span span);
  void write(const ast::While& node, Span span);
  void write(const ast::For& node, Span span);
  void write(const ast::ForIn& node, Span span);
  void write(const ast::Switch& node, Span span);
  void write(const ast::Return& node, Span /*span*/) { expression(node.value); }
  void write(const ast::Check& node, Span span);
  void write(const ast::Write& node, Span span);
  void write(const ast::Destroy& node, Span /*span*/) { expression(node.object); }
  void write(const ast::Emit& node, Span span);
  void write(const ast::Ask& node, Span span);

  // layout_expressions.cpp
  void expression(const ast::Expr* node);
  void type(const ast::Type* node);
  void arguments(const ast::ExprList& list);
  void fields(const std::vector<ast::FieldValue>& list);
  /// The bracketed list that starts at the next token.
  void list(size_t count, Wrap wrap, const std::function<void(size_t)>& item);
  /// Items with commas but no brackets, which run on with a continuation indent.
  void series(size_t count, const std::function<void(size_t)>& item);
  void number(Span span);
  void write(const ast::IntLiteral& /*node*/, Span span) { number(span); }
  void write(const ast::FloatLiteral& /*node*/, Span span) { number(span); }
  void write(const ast::Access& node, Span /*span*/) { expression(node.object); }
  void write(const ast::Index& node, Span span);
  void write(const ast::Call& node, Span span);
  void write(const ast::Unary& node, Span span);
  void write(const ast::Binary& node, Span span);
  void write(const ast::Conditional& node, Span span);
  void write(const ast::Is& node, Span span);
  void write(const ast::As& node, Span span);
  void write(const ast::ListLiteral& node, Span span);
  void write(const ast::MapLiteral& node, Span span);
  void write(const ast::StructLiteral& node, Span /*span*/) { fields(node.fields); }
  void write(const ast::New& node, Span /*span*/) { fields(node.fields); }
  void write(const ast::Comprehension& node, Span span);

  /// Names, strings, `break;` and the like are only words.
  template <typename Plain>
  void write(const Plain& /*node*/, Span /*span*/) {}

  /// Writes a declaration, statement or expression with its `write`, then whatever is left of it.
  template <typename Node>
  void whole(const Node& node) {
    out_.upTo(node.span.begin);
    std::visit([&](const auto& kind) { this->write(kind, node.span); }, node.node);
    out_.upTo(node.span.end);
  }

  TokenWriter& out_;
};

}  // namespace pbml::ide
