#pragma once

#include "compiler/sema/bodies/expressions.hpp"

namespace pbml::sema {

// statements.cpp

const Node* checkStatement(Body& body, const ast::Stmt& statement);
/// Checks statements in a scope of their own.
const Node* checkBlock(Body& body, const ast::StmtList& statements, Span span);

// probes.cpp

/// What tells a debugger that the statement is about to run.
const Node* announceStatement(Body& body, Span span);

// switches.cpp

const Node* checkStatement(Body& body, const ast::Switch& choice, Span span);

// writes.cpp

const Node* checkStatement(Body& body, const ast::Assign& assignment, Span span);
const Node* checkStatement(Body& body, const ast::Write& write, Span span);

// actions.cpp

const Node* checkStatement(Body& body, const ast::Check& test, Span span);
const Node* checkStatement(Body& body, const ast::Destroy& destruction, Span span);
const Node* checkStatement(Body& body, const ast::Vote& vote, Span span);
const Node* checkStatement(Body& body, const ast::Goto& transition, Span span);
const Node* checkStatement(Body& body, const ast::Emit& emission, Span span);

// questions.cpp
const Node* checkStatement(Body& body, const ast::Ask& question, Span span);

}  // namespace pbml::sema
