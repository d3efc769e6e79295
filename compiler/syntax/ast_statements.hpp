#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/syntax/ast_expressions.hpp"

namespace pbml::ast {

struct Stmt;
using StmtList = std::vector<const Stmt*>;

struct Block {
  StmtList statements;
};

/// What a syntax error left of a statement.
struct BrokenStatement {
  /// Locals that it seems to declare. They are in scope from here on, with an unknown type.
  std::vector<Name> declared;
};

struct LocalVariable {
  Name name;
  /// May be null, even after `var`.
  const Expr* value;
};
/// `int a = 1, b;`, or with a null type `var n = 0;`.
struct Locals {
  const Type* type;
  std::vector<LocalVariable> variables;
};

/// `target = value`, or with `op`, `target += value`. `n++` and `--n` have the literal 1 as their value.
struct Assign {
  const Expr* target;
  std::optional<BinaryOp> op;
  Span opSpan;
  const Expr* value;
  bool isIncrement;
};
/// Always a `Call` or a `New`.
struct Evaluate {
  const Expr* expression;
};

struct Branch {
  const Expr* condition;
  const Stmt* body;
};
/// A whole `if … else if … else` chain, flat, so that its length costs no depth.
struct If {
  std::vector<Branch> branches;
  /// May be null.
  const Stmt* otherwise;
};
struct While {
  const Expr* condition;
  const Stmt* body;
};
/// `for (start; condition; step) body`; the condition may be null.
struct For {
  StmtList start;
  const Expr* condition;
  StmtList step;
  const Stmt* body;
};
struct ForIn {
  Iteration iteration;
  const Stmt* body;
};
struct SwitchCase {
  /// From `case` or `default` to the colon.
  Span label;
  /// Empty for `default`, of which there is at most one.
  ExprList values;
  StmtList statements;
};
struct Switch {
  const Expr* subject;
  std::vector<SwitchCase> cases;
};
struct Break {};
struct Continue {};
struct Return {
  /// May be null.
  const Expr* value;
};
/// `assert` or `require`; the message may be null.
struct Check {
  bool isRequire;
  const Expr* condition;
  const Expr* message;
};

enum class WriteKind : uint8_t { Set, IncBy, DecBy, IncTo, DecTo, Add, Remove };

/// A deferred write. The target is any expression: the checker says whether it is an attribute.
struct Write {
  WriteKind kind;
  const Expr* target;
  const Expr* value;
};
struct Destroy {
  const Expr* object;
};

enum class Ballot : uint8_t { Again, Follow, Done };

struct Vote {
  Ballot ballot;
};
struct Goto {
  Name state;
};
/// `emit Alarm(3) to guard;` or `… range City;`. At most one of `to` and `range` is given.
struct Emit {
  Name event;
  ExprList arguments;
  const Expr* to;
  std::optional<Name> range;
};
/// `ask player to object.command(arguments);`. Without `object.`, the object is null.
struct Ask {
  const Expr* player;
  const Expr* object;
  Name command;
  ExprList arguments;
};

/// A statement's span includes its `;`, except in the head of a `for`. A lone `;` is an empty `Block`.
struct Stmt : OneOf<BrokenStatement, Block, Locals, Assign, Evaluate, If, While, For, ForIn, Switch, Break, Continue,
                    Return, Check, Write, Destroy, Vote, Goto, Emit, Ask> {};

/// The braces of a function, block, listener or test.
struct Body {
  Span span;
  StmtList statements;
  /// Part of it is missing, so nothing follows from what it lacks: a `return`, a vote, a use of a name.
  bool hadSyntaxError = false;
};

}  // namespace pbml::ast
