#include <utility>

#include <fmt/format.h>
#include "compiler/lower/code_builder.hpp"
#include "compiler/lower/lower.hpp"
#include "compiler/sema/bodies/bodies.hpp"

namespace pbml::lower {
namespace {

using sema::Node;
using sema::NodeKind;

/// Lays a checked tree out as stack code.
class TreeLowerer {
 public:
  TreeLowerer(const sema::Model& model, const FunctionIds& functions) : model_(model), functions_(functions) {}

  std::vector<Instruction> run(const Node& tree) && {
    lower(tree);
    // The checker has made sure that only a function without a result gets here.
    const Span span = tree.span;
    code_.emit({Opcode::Return, 0, 0, {span.file, span.end == 0 ? 0 : span.end - 1, span.end}});
    return std::move(code_).finish();
  }

 private:
  struct LoopLabels {
    Label next;
    Label end;
  };

  void lower(const Node& node) {
    switch (node.kind) {
      case NodeKind::Operation: lowerOperation(node); break;
      case NodeKind::Sequence: lowerChildren(node); break;
      case NodeKind::And:
      case NodeKind::Or: lowerLogicalValue(node); break;
      case NodeKind::Choice: lowerChoice(node); break;
      case NodeKind::Loop: lowerLoop(node); break;
      case NodeKind::ForEach: lowerForEach(node); break;
      case NodeKind::Break: code_.jump(Opcode::Jump, loop_->end, node.span); break;
      case NodeKind::Continue: code_.jump(Opcode::Jump, loop_->next, node.span); break;
      case NodeKind::Error: break;
    }
  }

  void lowerChildren(const Node& node) {
    for (const Node* child : node.children) lower(*child);
  }

  void lowerOperation(const Node& node) {
    if (sema::readsKeyOfStat(model_, node)) {
      lowerChildren(*node.children[0]);
      lower(*node.children[1]);
      return code_.emit({Opcode::LoadStatValue, node.children[0]->first, node.type, node.span});
    }
    lowerChildren(node);
    code_.emit(
        {node.opcode, node.opcode == Opcode::Call ? functions_[node.first] : node.first, node.second, node.span});
  }

  /// Jumps to `label` if the condition is `value`, and else goes on.
  void jumpIf(const Node& condition, bool value, Label& label) {
    if (sema::isLiteral(model_, condition, value)) {
      code_.jump(Opcode::Jump, label, condition.span);
    } else if (condition.is(Opcode::Not)) {
      jumpIf(*condition.children[0], !value, label);
    } else if (condition.kind == NodeKind::And || condition.kind == NodeKind::Or) {
      jumpIfLogical(condition, value, label);
    } else if (!sema::isLiteral(model_, condition, !value)) {
      lower(condition);
      code_.jump(value ? Opcode::JumpIfTrue : Opcode::JumpIfFalse, label, condition.span);
    }
  }

  void jumpIfLogical(const Node& condition, bool value, Label& label) {
    // One operand with this value decides the whole.
    const bool decisive = condition.kind == NodeKind::Or;
    Label decidedAgainst;
    for (size_t index = 0; index + 1 < condition.children.size(); ++index) {
      jumpIf(*condition.children[index], decisive, decisive == value ? label : decidedAgainst);
    }
    jumpIf(*condition.children.back(), value, label);
    code_.place(decidedAgainst);
  }

  void lowerLogicalValue(const Node& node) {
    Label isFalse;
    Label end;
    jumpIf(node, false, isFalse);
    code_.emit({Opcode::Constant, sema::kTrueConstant, 0, node.span});
    code_.jump(Opcode::Jump, end, node.span);
    code_.place(isFalse);
    code_.emit({Opcode::Constant, sema::kFalseConstant, 0, node.span});
    code_.place(end);
  }

  void lowerChoice(const Node& node) {
    const sema::NodeList& children = node.children;
    Label end;
    size_t index = 0;
    for (; index + 1 < children.size(); index += 2) {
      const Node& outcome = *children[index + 1];
      if (outcome.kind == NodeKind::Sequence && outcome.children.empty()) {
        jumpIf(*children[index], true, end);
        continue;
      }
      Label otherwise;
      jumpIf(*children[index], false, otherwise);
      lower(outcome);
      if (index + 2 < children.size()) code_.jump(Opcode::Jump, end, node.span);
      code_.place(otherwise);
    }
    if (index < children.size()) lower(*children[index]);
    code_.place(end);
  }

  void lowerPass(const Node& pass, LoopLabels& labels) {
    LoopLabels* const outer = std::exchange(loop_, &labels);
    lower(pass);
    loop_ = outer;
    code_.place(labels.next);
  }

  void lowerLoop(const Node& node) {
    Label top;
    LoopLabels labels;
    code_.place(top);
    jumpIf(*node.children[0], false, labels.end);
    lowerPass(*node.children[1], labels);
    lower(*node.children[2]);
    code_.jump(Opcode::Jump, top, node.span);
    code_.place(labels.end);
  }

  void lowerForEach(const Node& node) {
    for (size_t index = 0; index + 1 < node.children.size(); ++index) lower(*node.children[index]);
    Label top;
    LoopLabels labels;
    code_.jump(node.opcode, labels.end, node.span, node.first);
    code_.place(top);
    lowerPass(*node.children.back(), labels);
    code_.jump(nextOf(node.opcode), top, node.span, node.first);
    code_.place(labels.end);
    if (node.opcode != Opcode::RangeEnter) code_.emit({Opcode::EndLoop, node.first, 0, node.span});
  }

  static Opcode nextOf(Opcode enter) {
    if (enter == Opcode::RangeEnter) return Opcode::RangeNext;
    return enter == Opcode::ListEnter ? Opcode::ListNext : Opcode::MapNext;
  }

  const sema::Model& model_;
  const FunctionIds& functions_;
  CodeBuilder code_;
  /// Of the innermost loop.
  LoopLabels* loop_ = nullptr;
};

}  // namespace

Function lowerFunction(const sema::Model& model, const FunctionIds& functions, const sema::Routine& routine) {
  return {.name = routine.kind == sema::RoutineKind::Test ? fmt::format("test \"{}\"", routine.name) : routine.name,
          .span = routine.span,
          .hasSelf = routine.hasSelf(),
          .parameterCount = static_cast<uint32_t>(routine.parameters.size() + (routine.hasSelf() ? 1 : 0)),
          .locals = routine.locals,
          .localNames = routine.localNames,
          .result = routine.result,
          .code = TreeLowerer(model, functions).run(*routine.tree)};
}

}  // namespace pbml::lower
