#include <algorithm>

#include "compiler/sema/bodies/bodies.hpp"

namespace pbml::sema {
namespace {

/// Whether there is a `break` of the loop around this statement.
bool breaksOut(const Node& statement) {
  if (statement.kind == NodeKind::Break) return true;
  if (statement.kind != NodeKind::Sequence && statement.kind != NodeKind::Choice) return false;
  return std::any_of(statement.children.begin(), statement.children.end(),
                     [](const Node* child) { return breaksOut(*child); });
}

bool choiceCompletes(const Model& model, const NodeList& children) {
  for (size_t index = 0; index + 1 < children.size(); index += 2) {
    const Node& condition = *children[index];
    if (!isLiteral(model, condition, false) && completes(model, *children[index + 1])) return true;
  }
  return children.size() % 2 == 0 || completes(model, *children.back());
}

}  // namespace

bool isLiteral(const Model& model, const Node& node, bool value) {
  if (!node.is(Opcode::Constant) || node.type != kBooleanType) return false;
  const Constant& constant = model.program.constants[node.first];
  return constant.initializer == kNone && (constant.bits != 0) == value;
}

bool completes(const Model& model, const Node& statement) {
  const NodeList& children = statement.children;
  switch (statement.kind) {
    case NodeKind::Sequence:
      return std::all_of(children.begin(), children.end(), [&](const Node* child) { return completes(model, *child); });
    case NodeKind::Choice: return choiceCompletes(model, children);
    case NodeKind::Loop:
      return !(isLiteral(model, *children[0], true) || children[0]->failed()) || breaksOut(*children[1]);
    case NodeKind::Break:
    case NodeKind::Continue: return false;
    case NodeKind::Operation: return !endsFunction(statement.opcode);
    default: return true;
  }
}

}  // namespace pbml::sema
