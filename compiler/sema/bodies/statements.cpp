#include "compiler/sema/bodies/statements.hpp"

#include <utility>
#include <variant>

#include "compiler/sema/declare/lookup.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

const Node* checkSequence(Body& body, const ast::StmtList& statements, Span span) {
  NodeList steps;
  steps.reserve(statements.size());
  for (const ast::Stmt* statement : statements) steps.push_back(checkStatement(body, *statement));
  return body.node(NodeKind::Sequence, kVoidType, span, std::move(steps));
}

/// The body of an `if` or a loop, which is a scope even without braces.
const Node* checkNested(Body& body, const ast::Stmt& statement, bool isLoop = false) {
  const Body::Block block(body, statement.span, isLoop);
  return checkStatement(body, statement);
}

const Node* checkInferredValue(Body& body, const ast::LocalVariable& variable) {
  if (variable.value != nullptr && !needsHint(*variable.value)) return checkValue(body, *variable.value);
  body.report(Code::TypeMismatch, variable.name.span, "nothing here says what type `{}` has", variable.name.text)
      .advise("write its type instead of `var`, as in `int[] {0};` or `Ship {0};`", variable.name.text);
  return body.error(variable.name.span);
}

const Node* checkStatement(Body& body, const ast::Locals& locals, Span span) {
  const TypeId written = locals.type == nullptr ? kNoHint : resolveType(body.model(), body.home(), *locals.type);
  NodeList stores;
  for (const ast::LocalVariable& variable : locals.variables) {
    const Node* value = nullptr;
    if (locals.type == nullptr) {
      value = checkInferredValue(body, variable);
    } else {
      value = variable.value == nullptr ? body.zero(written, span) : checkAs(body, *variable.value, written);
    }
    const TypeId type = locals.type == nullptr ? value->type : written;
    stores.push_back(body.store(body.declareLocal(variable.name, type, SymbolKind::Local), value, span));
  }
  return stores.size() == 1 ? stores.front() : body.node(NodeKind::Sequence, kVoidType, span, std::move(stores));
}

const Node* checkStatement(Body& body, const ast::BrokenStatement& broken, Span span) {
  for (const ast::Name& name : broken.declared) {
    if (body.findLocal(name.text) == kNone) body.declareLocal(name, kErrorType, SymbolKind::Local);
  }
  return body.error(span);
}

const Node* checkStatement(Body& body, const ast::Block& block, Span span) {
  return checkBlock(body, block.statements, span);
}

const Node* checkStatement(Body& body, const ast::Evaluate& evaluation, Span span) {
  const Node* value = checkExpression(body, *evaluation.expression);
  return value->type == kVoidType ? value : body.operation(Opcode::Pop, kVoidType, span, {value});
}

const Node* checkStatement(Body& body, const ast::If& chain, Span span) {
  NodeList children;
  for (const ast::Branch& branch : chain.branches) {
    children.push_back(checkAs(body, *branch.condition, kBooleanType));
    children.push_back(checkNested(body, *branch.body));
  }
  if (chain.otherwise != nullptr) children.push_back(checkNested(body, *chain.otherwise));
  return body.node(NodeKind::Choice, kVoidType, span, std::move(children));
}

const Node* checkLoop(Body& body, const ast::Expr* condition, const ast::Stmt& pass, const ast::StmtList& step,
                      Span span) {
  const Node* test =
      condition == nullptr ? body.scalar(kBooleanType, 1, span) : checkAs(body, *condition, kBooleanType);
  return body.node(NodeKind::Loop, kVoidType, span,
                   {test, checkNested(body, pass, true), checkBlock(body, step, span)});
}

const Node* checkStatement(Body& body, const ast::While& loop, Span span) {
  return checkLoop(body, loop.condition, *loop.body, {}, span);
}

const Node* checkStatement(Body& body, const ast::For& loop, Span span) {
  const Body::Block head(body, span);
  const Node* start = checkSequence(body, loop.start, span);
  return body.after({start}, checkLoop(body, loop.condition, *loop.body, loop.step, span));
}

const Node* checkStatement(Body& body, const ast::ForIn& loop, Span span) {
  return checkIteration(body, loop.iteration, span, [&] { return checkNested(body, *loop.body); });
}

const Node* checkStatement(Body& body, const ast::Break& /*statement*/, Span span) {
  if (body.inLoop()) return body.node(NodeKind::Break, kVoidType, span);
  body.report(Code::Syntax, span, "`break` is only for loops")
      .fix({"remove it: a `case` ends by itself, and `return` leaves a function", "", span});
  return body.error(span);
}

const Node* checkStatement(Body& body, const ast::Continue& /*statement*/, Span span) {
  if (body.inLoop()) return body.node(NodeKind::Continue, kVoidType, span);
  body.report(Code::Syntax, span, "`continue` is only for loops").advise("`return` leaves a function");
  return body.error(span);
}

void reportUnwantedResult(Body& body, const ast::Expr& expression) {
  const Node* value = checkExpression(body, expression);
  const Routine& routine = body.routine();
  Remarks remarks = body.report(Code::TypeMismatch, expression.span, "`{}` returns nothing", routine.name);
  const bool mayHaveResult = routine.kind == RoutineKind::Function || routine.kind == RoutineKind::Method;
  if (mayHaveResult && !value->failed() && value->type != kVoidType) {
    remarks.advise("to return this, write its type before the name: `{} {}(…)`", typeName(body.model(), value->type),
                   routine.declaration->name.text);
  }
  remarks.advise("write `return;`");
}

const Node* checkStatement(Body& body, const ast::Return& statement, Span span) {
  const Routine& routine = body.routine();
  if (statement.value != nullptr && routine.result != kVoidType) {
    return body.operation(Opcode::ReturnValue, kVoidType, span, {checkAs(body, *statement.value, routine.result)});
  }
  if (statement.value != nullptr) {
    reportUnwantedResult(body, *statement.value);
  } else if (routine.result != kVoidType && routine.result != kErrorType) {
    body.report(Code::TypeMismatch, span, "`{}` must return `{}`", routine.name, typeName(body.model(), routine.result))
        .advise("give the value after `return`");
  }
  return body.operation(Opcode::Return, kVoidType, span);
}

}  // namespace

const Node* checkStatement(Body& body, const ast::Stmt& statement) {
  NodeList before;
  if (body.model().debugging && body.model().isOwn(statement.span) && statement.as<ast::Block>() == nullptr)
    before.push_back(announceStatement(body, statement.span));
  return body.after(
      std::move(before),
      std::visit([&](const auto& kind) { return checkStatement(body, kind, statement.span); }, statement.node));
}

const Node* checkBlock(Body& body, const ast::StmtList& statements, Span span) {
  const Body::Block block(body, span);
  return checkSequence(body, statements, span);
}

}  // namespace pbml::sema
