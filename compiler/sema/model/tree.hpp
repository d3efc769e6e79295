#pragma once

#include <cstdint>
#include <vector>

#include "core/program/code.hpp"
#include "core/program/types.hpp"

namespace pbml::sema {

/// The type of whatever an error left. It fits everywhere, so that one mistake gives one message.
inline constexpr TypeId kErrorType = kNone;

enum class NodeKind : uint8_t {
  /// Stands in for code that has been reported.
  Error,
  /// Evaluates the children in order and applies `opcode` to them.
  Operation,
  /// Runs the children in order. If it has a value, that is the last one's.
  Sequence,
  /// `&&` and `||`, of any number of children.
  And,
  Or,
  /// Pairs of condition and outcome, then perhaps a last outcome: `if`, `switch` and `?:`.
  Choice,
  /// Condition, body, step.
  Loop,
  /// A collection or a range's bounds, then the body. `opcode` enters the loop, whose locals begin at `first`.
  ForEach,
  Break,
  Continue,
};

/// Checked code: names are resolved, conversions explicit, and each construct spelt with the few kinds above.
/// Analyses and lowering need know no more of the language than that.
struct Node {
  NodeKind kind = NodeKind::Error;
  Opcode opcode = Opcode::Pop;
  TypeId type = kErrorType;
  /// The opcode's operands, except that a function is given by its `RoutineId`.
  uint32_t first = 0;
  uint32_t second = 0;
  Span span;
  std::vector<const Node*> children;

  bool is(Opcode wanted) const { return kind == NodeKind::Operation && opcode == wanted; }
  bool failed() const { return type == kErrorType; }
};

using NodeList = std::vector<const Node*>;

inline bool endsFunction(Opcode opcode) { return info(opcode).effect == OpcodeEffect::Ends; }

/// Calls `visit` on every node of a tree, children first, which is the order of evaluation.
template <typename Visit>
void forEachNode(const Node& node, const Visit& visit) {
  for (const Node* child : node.children) forEachNode(*child, visit);
  visit(node);
}

template <typename Test>
bool anyNode(const Node& node, const Test& test) {
  for (const Node* child : node.children) {
    if (anyNode(*child, test)) return true;
  }
  return test(node);
}

/// Whether two trees are the same code, wherever they were written.
bool sameCode(const Node& left, const Node& right);

}  // namespace pbml::sema
