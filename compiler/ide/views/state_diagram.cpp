#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include "compiler/ide/views/dot.hpp"
#include "compiler/ide/views/excerpt.hpp"
#include "compiler/sema/bodies/bodies.hpp"

namespace pbml {
namespace {

/// A state with inner ones shares a frame with them, but keeps a box for its arrows: Graphviz lays those of a frame out
/// badly.
class StateDiagram {
 public:
  StateDiagram(const sema::Model& model, const sema::ObjectInfo& object) : model_(model), object_(object) {
    for (const sema::Attribute& attribute : object.attributes) {
      if (attribute.kind == FieldKind::State) inner_[attribute.outer].push_back(&attribute);
    }
  }

  std::string draw() && {
    text_ = dotHeader(object_.name) +
            fmt::format("  label={}; labelloc=t; rankdir=LR; newrank=true;\n", dotString(object_.name));
    drawStatesIn("", "  ");
    findTransitions();
    for (const auto& [ends, causes] : transitions_) drawTransition(ends, causes);
    return text_ + "}\n";
  }

 private:
  struct Ends {
    /// Empty for the class body.
    std::string_view from;
    /// Empty where a state just ends.
    std::string_view to;
    bool isGoto;

    bool operator<(const Ends& other) const {
      return std::tie(from, to, isGoto) < std::tie(other.from, other.to, other.isGoto);
    }
  };

  std::string labelOf(const sema::Attribute& state) const {
    if (state.condition == kNone) return dotString(state.name);
    return dotString(
        fmt::format("{}\nwhen ({})\n", state.name, excerpt(model_, model_.routines[state.condition].span)));
  }

  void drawStatesIn(std::string_view outer, const std::string& indent) {
    const auto states = inner_.find(outer);
    if (states == inner_.end()) return;
    for (const sema::Attribute* state : states->second) {
      if (inner_.contains(state->name)) {
        text_ += fmt::format("{0}subgraph {1} {{\n{0}  label={2};\n", indent,
                             dotString(fmt::format("cluster {}", state->name)),
                             dotString(fmt::format("while {}", state->name)));
        drawBox(*state, indent + "  ");
        drawStatesIn(state->name, indent + "  ");
        text_ += indent + "}\n";
      } else {
        drawBox(*state, indent);
      }
      if (!state->isInitial) continue;
      const std::string start = dotString(fmt::format("start {}", state->name));
      text_ += fmt::format("{0}{1} [shape=point, width=0.12, fillcolor=black];\n{0}{1} -> {2};\n", indent, start,
                           dotString(state->name));
    }
  }

  void drawBox(const sema::Attribute& state, const std::string& indent) {
    text_ += fmt::format("{}{} [label={}{}{}];\n", indent, dotString(state.name), labelOf(state),
                         state.condition == kNone ? "" : ", style=\"rounded,filled,dashed\"",
                         inner_.contains(state.name) ? ", penwidth=2" : "");
  }

  void findTransitions() {
    for (const sema::MergedMethod& method : object_.methods) findTransitionsIn(model_.routines[method.routine]);
    for (const sema::Ancestor& ancestor : object_.lineage) {
      const sema::OwnMembers& own = model_.objects[ancestor.type].own;
      for (const sema::EventListener& listener : own.listeners) findTransitionsIn(model_.routines[listener.routine]);
      for (const sema::EnterOrExit& block : own.entersAndExits)
        findTransitionsIn(model_.routines[block.routine], block.trigger);
    }
  }

  void findTransitionsIn(const sema::Routine& routine, sema::RoutineId trigger = kNone) {
    if (routine.tree == nullptr) return;
    std::string cause = routine.name.substr(routine.name.rfind('.') + 1);
    if (routine.kind == sema::RoutineKind::Command) cause = "command " + cause;
    if (trigger != kNone) cause += fmt::format(" ({})", excerpt(model_, model_.routines[trigger].span));
    const std::vector<MemberRef>& members = model_.program.members;
    sema::forEachNode(*routine.tree, [&](const sema::Node& node) {
      if (node.is(Opcode::Goto))
        transitions_[{members[node.first].name, members[node.second].name, true}].insert(cause);
      if (!node.is(Opcode::Write) || !node.children[0]->is(Opcode::LoadLocal) || node.children[0]->first != 0) return;
      const sema::Attribute& written = sema::attributeOf(model_, model_.program.places[node.first].root);
      if (written.kind != FieldKind::State) return;
      std::string_view verb = "sets";
      if (sema::isLiteral(model_, *node.children.back(), true)) verb = "starts";
      if (sema::isLiteral(model_, *node.children.back(), false)) {
        transitions_[{written.name, "", false}].insert(cause + " ends it");
        return;
      }
      transitions_[{routine.home.state, written.name, false}].insert(fmt::format("{} {} it", cause, verb));
    });
  }

  void drawTransition(const Ends& ends, const std::set<std::string>& causes) {
    std::string label;
    for (const std::string& cause : causes) label += cause + "\n";
    std::string attributes = "label=" + dotString(label);
    if (!ends.isGoto) attributes += ", style=dashed";
    if (ends.from.empty() && !std::exchange(hasBodyNode_, true))
      text_ += "  \"any state\" [shape=plaintext, style=\"\"];\n";
    const std::string goal = dotString(ends.to.empty() ? fmt::format("end {}", ends.from) : std::string(ends.to));
    if (ends.to.empty())
      text_ += fmt::format("  {} [shape=point, width=0.12, peripheries=2, fillcolor=black];\n", goal);
    text_ +=
        fmt::format("  {} -> {} [{}];\n", dotString(ends.from.empty() ? "any state" : ends.from), goal, attributes);
  }

  const sema::Model& model_;
  const sema::ObjectInfo& object_;
  std::map<std::string_view, std::vector<const sema::Attribute*>> inner_;
  std::map<Ends, std::set<std::string>> transitions_;
  std::string text_;
  bool hasBodyNode_ = false;
};

}  // namespace

std::string drawStates(const sema::Model& model, const sema::ObjectInfo& object) {
  return StateDiagram(model, object).draw();
}

}  // namespace pbml
