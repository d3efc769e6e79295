#include "compiler/ide/views/timetable.hpp"

#include "compiler/sema/calls/calls.hpp"

namespace pbml {

Timetable timetableOf(const sema::Model& model) {
  const sema::CallGraph calls(model);
  const sema::Reach repeats(model, calls, sema::votesAgain);
  Timetable timetable;
  timetable.steps.resize(model.program.steps.size());
  timetable.repeats.resize(model.program.phases.size());
  for (const sema::RoutineKind kind : {sema::RoutineKind::Command, sema::RoutineKind::Handler}) {
    for (const sema::ObjectInfo& object : model.objects) {
      for (const sema::MergedMethod& method : object.methods) {
        const sema::Routine& routine = model.routines[method.routine];
        if (!object.isClass || routine.kind != kind) continue;
        (routine.command.isQuestion() ? timetable.questions
         : routine.step == kNone      ? timetable.priorityCommands
                                      : timetable.steps[routine.step])
            .push_back({&object, &routine});
        if (kind == sema::RoutineKind::Handler && repeats[method])
          timetable.repeats[model.program.steps[routine.step].phase] = true;
      }
    }
  }
  return timetable;
}

}  // namespace pbml
