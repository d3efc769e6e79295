#include "compiler/lower/lower.hpp"

#include "core/debug/assert.hpp"
#include "core/program/verify.hpp"

namespace pbml::lower {

namespace {

/// Leaves in each view's place a function that hands its arguments to the host, which runs it in the player's world.
void setViewsApart(Program& program) {
  Class& player = program.classes[kPlayerClass];
  for (Method& method : player.methods) {
    if (!method.isView) continue;
    player.views.push_back(method);
    Function stub = program.functions[method.function];
    stub.locals.resize(stub.parameterCount);
    stub.localNames.resize(stub.parameterCount);
    stub.code.clear();
    for (uint32_t local = 0; local < stub.parameterCount; ++local)
      stub.code.push_back({Opcode::LoadLocal, local, 0, stub.span});
    stub.code.push_back({Opcode::CallView, static_cast<uint32_t>(program.members.size()), 0, stub.span});
    stub.code.push_back({stub.result == kVoidType ? Opcode::Return : Opcode::ReturnValue, 0, 0, stub.span});
    program.members.push_back({kPlayerClass, method.name, stub.result, stub.parameterCount});
    method.function = static_cast<FunctionId>(program.functions.size());
    method.overrides.clear();
    program.functions.push_back(std::move(stub));
  }
}

}  // namespace

FunctionIds::FunctionIds(const sema::Model& model) {
  FunctionId next = 0;
  for (const sema::Routine& routine : model.routines) ids_.push_back(routine.tree == nullptr ? kNone : next++);
}

Program lowerWorld(const sema::Model& model) {
  const FunctionIds functions(model);
  Program program = model.program;
  for (Constant& constant : program.constants) constant.initializer = functions[constant.initializer];
  for (const sema::Routine& routine : model.routines) {
    if (routine.tree != nullptr) program.functions.push_back(lowerFunction(model, functions, routine));
  }
  for (Test& test : program.tests) test.function = functions[test.function];
  for (UpgradeBlock& upgrade : program.upgrades) upgrade.function = functions[upgrade.function];
  lowerClasses(model, functions, program);
  setViewsApart(program);
  PBML_ASSERT(!verifyCode(program), verifyCode(program)->c_str());
  return program;
}

}  // namespace pbml::lower
