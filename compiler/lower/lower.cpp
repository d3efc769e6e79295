#include "compiler/lower/lower.hpp"

#include "core/debug/assert.hpp"
#include "core/program/verify.hpp"

namespace pbml::lower {

FunctionIds::FunctionIds(const sema::Model& model) {
  FunctionId next = 0;
  for (const sema::Routine& routine : model.routines) ids_.push_back(routine.tree == nullptr ? kNone : next++);
}

Program lowerWorld(const sema::Model& model) {
  const FunctionIds functions(model);
  Program program = model.program;
  for (Constant& constant : program.constants) constant.initializer = functions[constant.initializer];
  for (const sema::Routine& routine : model.routines) {
    if (routine.tree == nullptr) continue;
    if (routine.kind == sema::RoutineKind::Test) {
      program.tests.push_back({routine.name, static_cast<FunctionId>(program.functions.size())});
    }
    program.functions.push_back(lowerFunction(model, functions, routine));
  }
  program.classes = lowerClasses(model, functions);
  PBML_ASSERT(!verifyCode(program), verifyCode(program)->c_str());
  return program;
}

}  // namespace pbml::lower
