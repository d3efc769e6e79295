#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "compiler/ide/views/dot.hpp"
#include "compiler/ide/views/excerpt.hpp"
#include "compiler/sema/bodies/bodies.hpp"

namespace pbml {
namespace {

/// A state with inner ones is a cluster, whose arrows Graphviz ties to a node inside it.
class StateDiagram {
 public:
  StateDiagram(const sema::Model& model, const sema::ObjectInfo& object) : model_(model), object_(object) {
    for (const sema::Attribute& attribute : object.attributes) {
      if (attribute.kind == FieldKind::State) inner_[attribute.outer].push_back(&attribute);
    }
  }

  std::string draw() && {
    text_ = dotHeader(object_.name) + fmt::format("  label={}; labelloc=t; rankdir=LR;\n", dotString(object_.name));
    drawStatesIn("", "  ");
    findTransitions();
    for (const auto& [ends, causes] : transitions_) drawTransition(ends, causes);
    return text_ + "}\n";
  }

 private:
  struct Ends {
    /// Empty for the class body.
    std::string_view from;
    std::string_view to;
    bool isGoto;

    auto operator<=>(const Ends&) const = default;
  };

  static std::string clusterOf(std::string_view state) { return dotString(fmt::format("cluster {}", state)); }

  std::string labelOf(const sema::Attribute& state) const {
    if (state.condition == kNone) return dotString(state.name);
    return dotString(
        fmt::format("{}\nwhen ({})\n", state.name, excerpt(model_, model_.routines[state.condition].span)));
  }

  void drawStatesIn(std::string_view outer, const std::string& indent) {
    const auto states = inner_.find(outer);
    if (states == inner_.end()) return;
    for (const sema::Attribute* state : states->second) {
      const std::string node = dotString(state->name);
      const std::string_view dashes = state->condition == kNone ? "" : ",dashed";
      if (inner_.contains(state->name)) {
        text_ += fmt::format(
            "{0}subgraph {1} {{\n{0}  label={2}; style=\"rounded{3}\";\n{0}  {4} [shape=point, style=invis];\n", indent,
            clusterOf(state->name), labelOf(*state), dashes, node);
        drawStatesIn(state->name, indent + "  ");
        text_ += indent + "}\n";
      } else {
        text_ += fmt::format("{}{} [label={}, style=\"rounded,filled{}\"];\n", indent, node, labelOf(*state), dashes);
      }
      if (!state->isInitial) continue;
      const std::string start = dotString(fmt::format("start {}", state->name));
      text_ += fmt::format("{0}{1} [shape=point, width=0.12, fillcolor=black];\n{0}{1} -> {2}", indent, start, node);
      text_ += inner_.contains(state->name) ? fmt::format(" [lhead={}];\n", clusterOf(state->name)) : ";\n";
    }
  }

  void findTransitions() {
    for (const sema::MergedMethod& method : object_.methods) findTransitionsIn(model_.routines[method.routine]);
    for (const sema::Ancestor& ancestor : object_.lineage) {
      const sema::OwnMembers& own = model_.objects[ancestor.type].own;
      for (const sema::EventListener& listener : own.listeners) findTransitionsIn(model_.routines[listener.routine]);
      for (const sema::Hook& hook : own.hooks) findTransitionsIn(model_.routines[hook.routine], hook.trigger);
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
      if (sema::isLiteral(model_, *node.children.back(), false)) verb = "ends";
      transitions_[{routine.home.state, written.name, false}].insert(fmt::format("{} {} it", cause, verb));
    });
  }

  bool isWithin(std::string_view state, std::string_view outer) const {
    const std::vector<std::string_view> path = object_.statePath(state);
    return std::find(path.begin(), path.end(), outer) != path.end();
  }

  void drawTransition(const Ends& ends, const std::set<std::string>& causes) {
    std::string label;
    for (const std::string& cause : causes) label += cause + "\n";
    std::string attributes = "label=" + dotString(label);
    if (!ends.isGoto) attributes += ", style=dashed";
    if (!ends.from.empty() && inner_.contains(ends.from) && !isWithin(ends.to, ends.from))
      attributes += ", ltail=" + clusterOf(ends.from);
    if (inner_.contains(ends.to) && !isWithin(ends.from, ends.to)) attributes += ", lhead=" + clusterOf(ends.to);
    if (ends.from.empty() && !std::exchange(hasBodyNode_, true))
      text_ += "  \"any state\" [shape=plaintext, style=\"\"];\n";
    text_ += fmt::format("  {} -> {} [{}];\n", dotString(ends.from.empty() ? "any state" : ends.from),
                         dotString(ends.to), attributes);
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
