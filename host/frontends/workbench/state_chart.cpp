#include "host/frontends/workbench/state_chart.hpp"

#include "compiler/ide/views/transitions.hpp"
#include "host/frontends/inspect/deed_text.hpp"

namespace pbml::workbench {

namespace {

/// Each as its kind and name, and then its place.
std::vector<std::string> membersIn(const Program& program, const Class& type, StateId state) {
  std::vector<std::string> members;
  const auto add = [&](StateId home, const std::string& kind, FunctionId id) {
    const Function& function = program.functions[id];
    if (home == state)
      members.push_back(
          host::withPlace(program, kind + function.name.substr(function.name.rfind('.') + 1), function.span));
  };
  for (const Block& block : type.enters) add(block.state, "", block.function);
  for (const Handler& handler : type.handlers)
    add(handler.state, program.steps[handler.step].name + ": ", handler.method.function);
  for (const Command& command : type.commands) add(command.state, "command ", command.function);
  for (const Command& question : type.questions) add(question.state, "question ", question.function);
  for (const Listener& listener : type.listeners) add(listener.state, "", listener.function);
  for (const Effect& effect : type.effects) {
    if (effect.state == state)
      members.push_back(host::withPlace(program, "effect on " + program.members[effect.stat].name, effect.span));
  }
  for (const Block& block : type.exits) add(block.state, "", block.function);
  return members;
}

}  // namespace

void writeStateChart(JsonWriter& json, const Compilation& compilation, ClassId type) {
  const Program& program = *compilation.program;
  const Class& declared = program.classes[type];
  const auto nameOf = [&](StateId state) {
    return state == kNone ? "" : declared.fields[declared.states[state].field].name;
  };
  json.key("states").list([&] {
    for (StateId id = 0; id < declared.states.size(); ++id) {
      const State& state = declared.states[id];
      if (declared.fields[state.field].kind != FieldKind::State) continue;
      json.object([&] {
        json.member("name", nameOf(id));
        json.member("outer", nameOf(state.outer));
        json.member("initial", state.initial);
        json.member("condition",
                    state.condition == kNone ? "" : program.sources.text(program.functions[state.condition].span));
        json.member("members", membersIn(program, declared, id));
      });
    }
  });
  json.key("transitions")
      .list(findTransitions(*compilation.model, compilation.model->objects[type]), [&](const auto& transition) {
        json.object([&] {
          json.member("from", transition.first.from);
          json.member("to", transition.first.to);
          json.member("causes", transition.second);
        });
      });
}

}  // namespace pbml::workbench
