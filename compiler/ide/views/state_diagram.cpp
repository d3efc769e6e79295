#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include "compiler/ide/views/dot.hpp"
#include "compiler/ide/views/excerpt.hpp"
#include "compiler/ide/views/transitions.hpp"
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
    for (const auto& [ends, causes] : findTransitions(model_, object_)) drawTransition(ends, causes);
    return text_ + "}\n";
  }

 private:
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

  void drawTransition(const TransitionEnds& ends, const std::set<std::string>& causes) {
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
  std::string text_;
  bool hasBodyNode_ = false;
};

}  // namespace

std::string drawStates(const sema::Model& model, const sema::ObjectInfo& object) {
  return StateDiagram(model, object).draw();
}

}  // namespace pbml
