#include "host/frontends/sim/reach.hpp"

#include <map>

namespace pbml::sim {

Parts::Parts(const Program& program) {
  std::map<Span, size_t> places;
  const auto add = [&](Part part, Span span, Copy copy) {
    copy.part = places.try_emplace(span, parts_.size()).first->second;
    if (copy.part == parts_.size()) parts_.push_back(std::move(part));
    copies_.push_back(copy);
  };
  const auto addFunction = [&](const char* kind, FunctionId id) {
    add({kind, program.functions[id].name}, program.functions[id].span, {.function = id});
  };
  for (ClassId type = 0; type < program.classes.size(); ++type) {
    const Class& declared = program.classes[type];
    for (const Command& command : declared.commands) addFunction("commands", command.function);
    for (const Command& question : declared.questions) addFunction("commands", question.function);
    for (const Handler& handler : declared.handlers) addFunction("handlers", handler.method.function);
    for (const Listener& listener : declared.listeners) addFunction("handlers", listener.function);
    for (StateId state = 0; state < declared.states.size(); ++state) {
      const Field& field = declared.fields[declared.states[state].field];
      const std::string_view gap = field.kind == FieldKind::Trigger ? " " : ".";
      add({"states", declared.name + std::string(gap) + field.name}, field.span, {.type = type, .state = state});
    }
  }
}

std::string Parts::reachedIn(const vm::Coverage& coverage) const {
  std::string reached(parts_.size(), '0');
  for (const Copy& copy : copies_) {
    if ((copy.function == kNone ? coverage.states[copy.type][copy.state] : coverage.functions[copy.function]) != 0)
      reached[copy.part] = '1';
  }
  return reached;
}

}  // namespace pbml::sim
