#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/syntax/ast.hpp"
#include "compiler/syntax/failure.hpp"
#include "compiler/syntax/parser.hpp"
#include "compiler/syntax/placement.hpp"
#include "compiler/syntax/token.hpp"

namespace pbml::syntax {

/// Turns the parser's contexts into the nodes of an `ast::File`, and reports what the grammar is too lenient to.
class TreeBuilder {
 public:
  TreeBuilder(ast::File& file, const Lexed& lexed)
      : file_(file), tokens_(lexed.tokens), comments_(lexed.comments), heights_(file.expressionCount()) {}

  /// Null for a lone `;`. Throws `GiveUp`.
  const ast::Decl* declaration(Rules::DeclarationContext& context, Place place);

 private:
  using Context = antlr4::ParserRuleContext;
  using DeclNode = decltype(ast::Decl::node);
  using StmtNode = decltype(ast::Stmt::node);
  using ExprNode = decltype(ast::Expr::node);
  using Operations = std::vector<Rules::OperationContext*>;

  // build_declarations.cpp
  DeclNode declarationNode(Rules::DeclarationContext& context);
  DeclNode markedNode(Rules::DeclarationContext& context);
  DeclNode classLike(Rules::ClassDeclarationContext& context);
  ast::DeclList members(Rules::MembersContext& context, Place place);
  ast::Enum enumeration(Rules::EnumDeclarationContext& context);
  DeclNode titledNode(Rules::DeclarationContext& context);
  DeclNode attributes(ast::VisibilityMark mark, Rules::AttributesContext& context);
  ast::VisibilityMark visibility(Rules::DeclarationContext& context);
  ast::Function function(ast::VisibilityMark mark, Rules::DeclarationContext& context);
  std::vector<ast::Variable> variables(const std::vector<Rules::VariableContext*>& contexts);
  ast::Function routine(Rules::RoutineContext& context);
  std::vector<ast::Parameter> parameters(Rules::ParametersContext& context);
  ast::Effect effect(Rules::EffectContext& context);
  std::optional<ast::Name> formerName(Rules::RenameContext* context) const;
  std::string docBefore(const Context& context) const;

  // build_statements.cpp
  ast::Body body(Rules::BlockContext& context);
  ast::StmtList statements(const std::vector<Rules::StatementContext*>& contexts);
  const ast::Stmt* statement(Rules::StatementContext& context);
  StmtNode statementNode(Rules::StatementContext& context);
  ast::If ifStatement(Rules::IfStatementContext& context);
  StmtNode forStatement(Rules::ForStatementContext& context);
  ast::Switch switchStatement(Rules::SwitchStatementContext& context);
  ast::Write write(Rules::WriteContext& context);
  StmtNode ask(Rules::AskContext& context);
  StmtNode action(Rules::ActionContext& context);
  ast::Locals locals(Rules::DeclareLocalsContext& context);
  StmtNode simpleStatement(Rules::SimpleStatementContext& context);
  const ast::Stmt* addStatement(StmtNode node, Span span);

  // build_expressions.cpp
  const ast::Expr* condition(Rules::ConditionContext* context);
  ast::Expr* expression(Rules::ExpressionContext* context);
  ast::ExprList expressions(const std::vector<Rules::ExpressionContext*>& contexts);
  ast::Expr* group(ast::Expr* left, const Operations& operations, size_t& next, int loosest);
  ast::BinaryOp binaryOperator(Rules::OperationContext& context) const;
  ast::Expr* operand(Rules::OperandContext& context);
  ast::Expr* primary(Rules::OperandContext& context);
  ast::Expr* named(Rules::OperandContext& context);
  ast::Expr* suffixed(ast::Expr* object, Rules::SuffixContext& context);
  ast::Expr* called(ast::Expr* callee, Rules::ArgumentsContext* context);
  ExprNode literal(const Token& token, bool negated);
  ExprNode interpolation(Rules::InterpolationContext& context);
  ExprNode collection(Rules::CollectionContext& context);
  ExprNode comprehension(Rules::CollectionContext& context);
  ast::Iteration iteration(Rules::IterationContext& context);
  std::vector<ast::FieldValue> fields(Rules::FieldsContext* context);
  ast::Expr* addExpression(ExprNode node, Span span);

  // build_types.cpp
  const ast::Type* type(Rules::TypeContext* context);
  const ast::Type* type(Rules::MemberTypeContext* context);
  const ast::Type* type(Rules::TestedTypeContext* context);
  const ast::Type* type(Rules::PrimitiveContext* context);
  template <typename TypeContext>
  const ast::Type* compoundType(TypeContext& context, Rules::TypeContext* key, Rules::TypeContext* item);
  const ast::Type* addType(decltype(ast::Type::node) node, Span span);

  // tree_builder.cpp
  std::vector<ast::Name> brokenNames(const Context& context, Unit unit);
  void error(Span span, std::string message, Fix fix);
  /// Some habits of other languages, such as `import Math;`, happen to parse, and only then turn out to be wrong.
  void reportHabitOr(Diagnostic plain, const Context& context, Unit unit);
  /// Counts the braces of a list that had to be repaired.
  void noteRepairs(const Context& context);

  const Token& token(const antlr4::Token* handle) const { return tokens_[handle->getTokenIndex()]; }
  Span span(const Token& token) const { return {file_.id, token.begin, token.end()}; }
  Span span(const Context& context) const;
  ast::Name name(const Token& token) const { return {token.text, span(token)}; }
  ast::Name name(const Context* context) const { return name(token(context->start)); }
  std::optional<ast::Name> optionalName(const Context* context) const;
  /// Grows with each syntax error, so that a node can tell whether there was one inside it.
  size_t faults() const { return brokenParts_ + file_.diagnostics.size(); }

  ast::File& file_;
  const TokenList& tokens_;
  const TokenList& comments_;
  /// By expression index: the nodes on the longest path down from it.
  std::vector<uint16_t> heights_;
  size_t brokenParts_ = 0;
};

}  // namespace pbml::syntax
