#pragma once

#include "compiler/sema/calls/call_graph.hpp"

// The last pass: warnings of code that is legal but probably not what was meant. Each leaves out the standard library
// and routines with errors, and would rather miss a case than raise a false alarm.

namespace pbml::sema {

void lintStaleReads(Model& model, const CallGraph& calls);
void lintDoubleSpends(Model& model, const CallGraph& calls);
void lintStuckWhens(Model& model, const CallGraph& calls);
void lintMissingVotes(Model& model, const CallGraph& calls);
/// Only for a world without errors, since an error may hide a use.
void lintUnusedNames(Model& model);
void lintHiddenInViews(Model& model, const CallGraph& calls);
void lintUselessCode(Model& model);

inline bool isLintable(const Routine& routine) {
  return routine.tree != nullptr && !routine.hasErrors && !routine.home.standard;
}

}  // namespace pbml::sema
