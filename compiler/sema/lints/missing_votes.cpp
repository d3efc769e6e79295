#include "compiler/sema/calls/calls.hpp"
#include "compiler/sema/lints/lints.hpp"

namespace pbml::sema {
namespace {

/// Calls `visit(handler, method, phase)` for each handler of each class.
template <typename Visit>
void forEachHandler(const Model& model, const Visit& visit) {
  for (const ObjectInfo& object : model.objects) {
    for (const MergedMethod& method : object.methods) {
      const Routine& handler = model.routines[method.routine];
      if (!object.isClass || handler.kind != RoutineKind::Handler || handler.step == kNone) continue;
      visit(handler, method, model.program.steps[handler.step].phase);
    }
  }
}

/// The bare name of a phase that has sub-phases is the place for what happens once, at its start.
bool opensPhase(const Program& program, StepId id) {
  const Phase& phase = program.phases[program.steps[id].phase];
  return id == phase.firstStep && id + 1 < phase.endStep && program.steps[id].name == phase.name;
}

}  // namespace

void lintMissingVotes(Model& model, const CallGraph& calls) {
  const Reach repeats(model, calls, votesAgain);
  const Reach votes(model, calls, [](const Node& node) { return node.is(Opcode::Vote); });
  std::vector<const Routine*> drivers(model.program.phases.size());
  forEachHandler(model, [&](const Routine& handler, const MergedMethod& method, PhaseId phase) {
    if (drivers[phase] == nullptr && repeats[method]) drivers[phase] = &handler;
  });
  forEachHandler(model, [&](const Routine& handler, const MergedMethod& method, PhaseId phase) {
    if (drivers[phase] == nullptr || !isLintable(handler) || votes[method] || opensPhase(model.program, handler.step))
      return;
    model
        .report(Code::MissingVote, handler.span, "`{}` never votes, so it runs only in the first round of {}",
                handler.declaration->name.text, model.program.phases[phase].name)
        .note(drivers[phase]->span, "this handler asks for more rounds")
        .advise("add `vote follow;` to run in every round, or `vote done;` to say that once is right");
  });
}

}  // namespace pbml::sema
