#include "compiler/ide/views/dot.hpp"
#include "compiler/ide/views/timetable.hpp"

namespace pbml {
namespace {

std::string entryLines(const std::vector<TimetableEntry>& entries) {
  std::string lines;
  for (const TimetableEntry& entry : entries) {
    const sema::Routine& routine = *entry.routine;
    lines += fmt::format("    {}{}.{}", routine.kind == sema::RoutineKind::Command ? "command " : "",
                         entry.object->name, routine.declaration->name.text);
    lines += routine.home.state.empty() ? "\n" : fmt::format(" (while {})\n", routine.home.state);
  }
  return lines;
}

std::string stepNode(const Step& step, const std::vector<TimetableEntry>& entries, const Timetable& timetable) {
  std::string label = step.name + "\n" + entryLines(entries);
  if (step.priority) label += "then priority\n" + entryLines(timetable.priorityCommands);
  return fmt::format("{} [label={}{}];\n", dotString(step.name), dotString(label),
                     step.priority ? ", fillcolor=cornsilk" : "");
}

}  // namespace

std::string drawPhases(const sema::Model& model) {
  const Program& program = model.program;
  const Timetable timetable = timetableOf(model);
  const auto node = [&](StepId step) { return dotString(program.steps[step].name); };
  std::string text = dotHeader("turn");
  for (PhaseId id = 0; id < program.phases.size(); ++id) {
    const Phase& phase = program.phases[id];
    const bool isGroup = phase.endStep - phase.firstStep > 1;
    if (isGroup)
      text +=
          fmt::format("  subgraph {} {{\n    label={};\n", dotString("cluster " + phase.name), dotString(phase.name));
    for (StepId step = phase.firstStep; step < phase.endStep; ++step) {
      text += (isGroup ? "    " : "  ") + stepNode(program.steps[step], timetable.steps[step], timetable);
    }
    if (isGroup) text += "  }\n";
    if (!timetable.repeats[id]) continue;
    text += fmt::format("  {} -> {} [label=\" vote again\", style=dashed, constraint=false];\n",
                        node(phase.endStep - 1), node(phase.firstStep));
  }
  for (StepId step = 1; step < program.steps.size(); ++step)
    text += fmt::format("  {} -> {} [weight=10];\n", node(step - 1), node(step));
  return text + "}\n";
}

}  // namespace pbml
