#include <string>
#include <unordered_set>

#include <fmt/format.h>
#include "compiler/sema/declare/declare.hpp"

namespace pbml::sema {
namespace {

std::string wholeName(const ast::StepName& step) {
  return step.sub ? fmt::format("{}.{}", step.phase.text, step.sub->text) : std::string(step.phase.text);
}

bool handlesStep(const Routine& routine) {
  return (routine.kind == RoutineKind::Handler || routine.kind == RoutineKind::Command) &&
         routine.declaration->handles && !routine.command.isQuestion();
}

void addStep(Model& model, Step step) {
  Program& program = model.program;
  const auto id = static_cast<StepId>(program.steps.size());
  const std::string_view name = model.keep(step.name);
  model.steps.symbols[name] =
      model.symbols.add({.kind = SymbolKind::Step, .name = name, .span = step.span, .index = id});
  step.phase = static_cast<PhaseId>(program.phases.size() - 1);
  program.steps.push_back(std::move(step));
  program.phases.back().endStep = id + 1;
}

/// The bare name of a phase that is listed only by its sub-phases: a step if it is handled, and else just a name.
void addBareName(Model& model, const PhasesLine& first, bool handled) {
  const Span span{first.span.file, first.span.begin, first.span.begin + static_cast<uint32_t>(first.phase.size())};
  if (handled) {
    addStep(model, {.name = first.phase, .span = span});
  } else {
    const std::string_view name = model.keep(first.phase);
    model.steps.symbols[name] = model.symbols.add({.kind = SymbolKind::Step, .name = name, .span = span});
  }
}

void layOutSteps(Model& model, const PhasesFile& phases) {
  std::unordered_set<std::string> handled;
  for (const Routine& routine : model.routines) {
    if (handlesStep(routine)) handled.insert(wholeName(*routine.declaration->handles));
  }
  std::unordered_set<std::string> listed;
  for (const PhasesLine& line : phases.lines) listed.insert(line.name());

  Program& program = model.program;
  for (const PhasesLine& line : phases.lines) {
    if (program.phases.empty() || program.phases.back().name != line.phase) {
      const auto first = static_cast<StepId>(program.steps.size());
      program.phases.push_back({line.phase, first, first});
      if (!listed.contains(line.phase)) addBareName(model, line, handled.contains(line.phase));
    }
    addStep(model, {.name = line.name(), .priority = line.priority, .span = line.span});
  }
}

/// `kNone` after a failure, and for a phase that is no step.
StepId resolveStep(Model& model, const ast::Name& name) {
  if (const SymbolId symbol = model.steps.find(name.text); symbol != kNone) {
    model.symbols.use(symbol, name.span);
    return model.symbols[symbol].index;
  }
  if (!model.phasesIncomplete) {
    model.report(Code::UnknownPhase, name.span, "`{}` is not in the phases file", name.text)
        .suggest(name, [&] { return model.steps.names(); })
        .advise("add a line `{}` to `{}`", name.text, model.program.sources[0].path());
  }
  return kNone;
}

void findStep(Model& model, Routine& routine) {
  const ast::StepName& handles = *routine.declaration->handles;
  const std::string name = wholeName(handles);
  if ((name != "priority" && name != "question") || model.steps.find(name) != kNone) {
    routine.step = resolveStep(model, {name, handles.span});
  } else if (routine.kind == RoutineKind::Handler) {
    model.report(Code::BadHandler, handles.span, "only a command can handle `{}`", name)
        .advise("write `command` before its name, or name a step");
  }
}

}  // namespace

void declareSchedule(Model& model, const PhasesFile& phases) {
  // An empty phases file has been reported, and need not be again by every handler.
  model.phasesIncomplete = phases.incomplete || phases.lines.empty();
  layOutSteps(model, phases);
  for (Routine& routine : model.routines) {
    if (handlesStep(routine)) findStep(model, routine);
  }
}

void requirePhase(Model& model, const ast::Name& name) {
  const size_t dot = name.text.find('.');
  if (dot != std::string_view::npos && model.steps.find(name.text) != kNone) {
    model.report(Code::UnknownPhase, name.span, "`{}` is only a step of a phase", name.text)
        .replace(name.span, std::string(name.text.substr(0, dot)));
  } else {
    resolveStep(model, name);
  }
}

}  // namespace pbml::sema
