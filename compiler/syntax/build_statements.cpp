#include "compiler/syntax/tree_builder.hpp"

namespace pbml::syntax {
namespace {

ast::WriteKind writeKind(const Token& verb, const Token& preposition) {
  switch (verb.type) {
    case Rules::SET: return ast::WriteKind::Set;
    case Rules::INC: return preposition.is("by") ? ast::WriteKind::IncBy : ast::WriteKind::IncTo;
    case Rules::DEC: return preposition.is("by") ? ast::WriteKind::DecBy : ast::WriteKind::DecTo;
    case Rules::ADD: return ast::WriteKind::Add;
    default: return ast::WriteKind::Remove;
  }
}

ast::Ballot ballotOf(const Token& word) {
  if (word.is("again")) return ast::Ballot::Again;
  return word.is("follow") ? ast::Ballot::Follow : ast::Ballot::Done;
}

}  // namespace

const ast::Stmt* TreeBuilder::addStatement(StmtNode node, Span span) {
  return &file_.statements.emplace_back(ast::Stmt{{std::move(node), span}});
}

ast::Body TreeBuilder::body(Rules::BlockContext& context) {
  const size_t faultsBefore = faults();
  noteRepairs(context);
  ast::StmtList list = statements(context.items);
  return {span(context), std::move(list), faults() > faultsBefore};
}

ast::StmtList TreeBuilder::statements(const std::vector<Rules::StatementContext*>& contexts) {
  ast::StmtList list;
  list.reserve(contexts.size());
  for (Rules::StatementContext* context : contexts) list.push_back(statement(*context));
  return list;
}

const ast::Stmt* TreeBuilder::statement(Rules::StatementContext& context) {
  return addStatement(statementNode(context), span(context));
}

TreeBuilder::StmtNode TreeBuilder::statementNode(Rules::StatementContext& context) {
  if (context.exception) return ast::BrokenStatement{brokenNames(context, Unit::Statement)};
  if (context.isSimple != nullptr) return simpleStatement(*context.isSimple);
  if (context.isLocals != nullptr) return locals(*context.isLocals);
  if (context.isWrite != nullptr) return write(*context.isWrite);
  if (context.isAsk != nullptr) return ask(*context.isAsk);
  if (context.isAction != nullptr) return action(*context.isAction);
  if (context.isBlock != nullptr) return ast::Block{body(*context.isBlock).statements};
  if (context.isIf != nullptr) return ifStatement(*context.isIf);
  if (context.isFor != nullptr) return forStatement(*context.isFor);
  if (context.isSwitch != nullptr) return switchStatement(*context.isSwitch);
  if (auto* loop = context.isWhile) return ast::While{condition(loop->guard), statement(*loop->body)};
  if (auto* emit = context.isEmit) {
    return ast::Emit{name(emit->id), expressions(emit->values->items), expression(emit->to), optionalName(emit->range)};
  }
  return ast::Block{};
}

ast::If TreeBuilder::ifStatement(Rules::IfStatementContext& context) {
  ast::If result{};
  for (size_t i = 0; i < context.guards.size(); ++i) {
    result.branches.push_back({condition(context.guards[i]), statement(*context.bodies[i])});
  }
  if (context.otherwise != nullptr) result.otherwise = statement(*context.otherwise);
  return result;
}

TreeBuilder::StmtNode TreeBuilder::forStatement(Rules::ForStatementContext& context) {
  if (context.each != nullptr) return ast::ForIn{iteration(*context.each), statement(*context.body)};
  const auto addAll = [&](const std::vector<Rules::SimpleStatementContext*>& contexts, ast::StmtList& list) {
    for (Rules::SimpleStatementContext* simple : contexts)
      list.push_back(addStatement(simpleStatement(*simple), span(*simple)));
  };
  ast::For loop{};
  if (context.declared != nullptr)
    loop.start.push_back(addStatement(locals(*context.declared), span(*context.declared)));
  addAll(context.starts, loop.start);
  loop.condition = expression(context.guard);
  addAll(context.steps, loop.step);
  loop.body = statement(*context.body);
  return loop;
}

ast::Switch TreeBuilder::switchStatement(Rules::SwitchStatementContext& context) {
  noteRepairs(context);
  ast::Switch result{condition(context.subject), {}};
  bool hasDefault = false;
  for (Rules::SwitchCaseContext* item : context.cases) {
    const Span label{file_.id, token(item->start).begin, token(item->colon).end()};
    if (item->values.empty() && std::exchange(hasDefault, true)) {
      error(label, "this `switch` already has a `default`", {"remove one of the two"});
    } else {
      result.cases.push_back({label, expressions(item->values), statements(item->items)});
    }
  }
  return result;
}

ast::Write TreeBuilder::write(Rules::WriteContext& context) {
  return {writeKind(token(context.start), token(context.word)), operand(*context.target), expression(context.value)};
}

TreeBuilder::StmtNode TreeBuilder::ask(Rules::AskContext& context) {
  Rules::OperandContext& question = *context.question;
  if (question.prefixes.empty() && question.suffixes.empty() && question.call != nullptr &&
      question.scoped == nullptr) {
    return ast::Ask{expression(context.player), nullptr, name(question.id), expressions(question.call->items)};
  }
  if (question.prefixes.empty() && !question.suffixes.empty() && question.suffixes.back()->call != nullptr) {
    const ast::Expr* player = expression(context.player);
    ast::Expr* object = primary(question);
    for (size_t i = 0; i + 1 < question.suffixes.size(); ++i) object = suffixed(object, *question.suffixes[i]);
    const Rules::SuffixContext& last = *question.suffixes.back();
    return ast::Ask{player, object, name(last.id), expressions(last.call->items)};
  }
  error(span(question), "`ask` needs a command and its parentheses after `to`",
        {"write it as in `ask victim to discard(2);` or `ask owner to card.choose();`"});
  return ast::BrokenStatement{};
}

TreeBuilder::StmtNode TreeBuilder::action(Rules::ActionContext& context) {
  const Token& verb = token(context.start);
  switch (verb.type) {
    case Rules::BREAK: return ast::Break{};
    case Rules::CONTINUE: return ast::Continue{};
    case Rules::RETURN: return ast::Return{expression(context.value)};
    case Rules::DESTROY: return ast::Destroy{expression(context.value)};
    case Rules::VOTE: return ast::Vote{ballotOf(token(context.ballot))};
    case Rules::GOTO: return ast::Goto{name(context.goal)};
    default: return ast::Check{verb.is("require"), expression(context.value), expression(context.message)};
  }
}

ast::Locals TreeBuilder::locals(Rules::DeclareLocalsContext& context) {
  ast::Locals result{type(context.valueType), {}};
  for (Rules::LocalContext* local : context.items)
    result.variables.push_back({name(local->id), expression(local->value)});
  return result;
}

TreeBuilder::StmtNode TreeBuilder::simpleStatement(Rules::SimpleStatementContext& context) {
  const ast::Expr* target = operand(*context.target);
  if (context.op == nullptr) {
    if (target->is<ast::Call>() || target->is<ast::New>()) return ast::Evaluate{target};
    const bool isName = target->is<ast::Identifier>() || target->is<ast::Access>() || target->is<ast::Scoped>();
    reportHabitOr({Code::Syntax,
                   target->span,
                   "this value is not used: only a call or `new` can stand as a statement",
                   {},
                   Fix{isName ? "to call it, add `()`" : "give it to a local, return it or print it"}},
                  context, Unit::Statement);
    return ast::BrokenStatement{};
  }
  const Token& symbol = token(context.op);
  if (symbol.is("=")) return ast::Assign{target, std::nullopt, span(symbol), expression(context.value), false};
  // `+=` and `++` alike are an operator and one more character.
  const ast::BinaryOp op = ast::binaryOperator(symbol.text.substr(0, symbol.text.size() - 1));
  const bool isIncrement = context.value == nullptr;
  const ast::Expr* value = isIncrement ? addExpression(ast::IntLiteral{1}, span(symbol)) : expression(context.value);
  return ast::Assign{target, op, span(symbol), value, isIncrement};
}

}  // namespace pbml::syntax
