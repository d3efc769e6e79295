#include <algorithm>
#include <string>

#include "compiler/sema/bodies/targets.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

using ast::BinaryOp;

/// The `;` of a statement, which one in the head of a `for` lacks.
std::string_view terminatorOf(const Model& model, Span statement) {
  return model.source(statement).ends_with(';') ? ";" : "";
}

std::string stepBy(BinaryOp op, std::string_view target, std::string_view amount) {
  return fmt::format("{} {} by {}", op == BinaryOp::Add ? "inc" : "dec", target, amount);
}

bool addsOrSubtracts(BinaryOp op) { return op == BinaryOp::Add || op == BinaryOp::Subtract; }

/// The `inc` or `dec` that `target = value` means, as in `a = a + b + c` and `a = 1 + a`; else empty.
std::string stepOf(const Model& model, std::string_view target, const ast::Expr& value) {
  const auto* outer = value.as<ast::Binary>();
  if (outer == nullptr || !addsOrSubtracts(outer->op)) return {};
  if (outer->op == BinaryOp::Add && model.source(outer->right->span) == target) {
    return stepBy(outer->op, target, model.source(outer->left->span));
  }
  std::string amount;
  for (const ast::Binary* sum = outer; sum != nullptr && sum->op == outer->op; sum = sum->left->as<ast::Binary>()) {
    amount = fmt::format("{}{}{}", model.source(sum->right->span), amount.empty() ? "" : " + ", amount);
    if (model.source(sum->left->span) == target) return stepBy(outer->op, target, amount);
  }
  return {};
}

std::string deferredForm(const Model& model, const ast::Assign& assignment, TypeId type) {
  const std::string_view target = model.source(assignment.target->span);
  const std::string_view value = assignment.isIncrement ? "1" : model.source(assignment.value->span);
  if (!assignment.op) {
    const std::string step = isNumber(type) ? stepOf(model, target, *assignment.value) : "";
    return step.empty() ? fmt::format("set {} to {}", target, value) : step;
  }
  if (isNumber(type) && addsOrSubtracts(*assignment.op)) return stepBy(*assignment.op, target, value);
  const bool isCompound = assignment.value->is<ast::Binary>() || assignment.value->is<ast::Conditional>();
  return fmt::format("set {0} to {0} {1} {2}", target, ast::spelling(*assignment.op),
                     isCompound ? fmt::format("({})", value) : std::string(value));
}

/// Empty where there is no one way to say it.
std::string immediateForm(const Model& model, const ast::Write& write) {
  const std::string_view target = model.source(write.target->span);
  const std::string_view value = model.source(write.value->span);
  switch (write.kind) {
    case ast::WriteKind::Set: return fmt::format("{} = {}", target, value);
    case ast::WriteKind::IncBy: return fmt::format("{} += {}", target, value);
    case ast::WriteKind::DecBy: return fmt::format("{} -= {}", target, value);
    case ast::WriteKind::IncTo: return fmt::format("{0} = Math::max({0}, {1})", target, value);
    case ast::WriteKind::DecTo: return fmt::format("{0} = Math::min({0}, {1})", target, value);
    case ast::WriteKind::Add: return fmt::format("{}.push({})", target, value);
    case ast::WriteKind::Remove: break;
  }
  return {};
}

}  // namespace

void reportDirectAssignment(Body& body, const ast::Assign& assignment, const Node& read, Span span) {
  const Model& model = body.model();
  const Target target = splitTarget(&read);
  body.report(Code::DirectAssignment, span, "{}`{}` is an attribute, which changes only by a deferred write",
              target.path.empty() ? "" : "a part cannot be assigned: ", attributeOf(model, target.root->first).name)
      .replace(span, deferredForm(model, assignment, read.type).append(terminatorOf(model, span)));
}

void reportMutatedAttribute(Body& body, Native native, const NodeList& values, Span span) {
  const Model& model = body.model();
  const std::string_view target = model.source(values.front()->span);
  const std::string_view argument = model.source(values.back()->span);
  Remarks remarks = body.report(Code::DirectAssignment, span, "`{}` changes a local in place, but `{}` is an attribute",
                                info(native).name, attributeOf(model, splitTarget(values.front()).root->first).name);
  switch (native) {
    case Native::listPush: remarks.replace(span, fmt::format("add {} to {}", argument, target)); break;
    case Native::mapErase: remarks.replace(span, fmt::format("remove {} from {}", argument, target)); break;
    case Native::listClear: remarks.replace(span, fmt::format("set {} to []", target)); break;
    case Native::mapClear: remarks.replace(span, fmt::format("set {} to [:]", target)); break;
    default: remarks.advise("change a copy, `var copy = {0};`, and then write `set {0} to copy;`", target);
  }
}

void reportWrittenLocal(Body& body, const ast::Write& write, Span span) {
  const Model& model = body.model();
  Remarks remarks =
      body.report(Code::NotAnAttribute, write.target->span,
                  "`{}` is local, and deferred writes are only for attributes", model.source(write.target->span));
  if (std::string immediate = immediateForm(model, write); !immediate.empty()) {
    remarks.replace(span, immediate.append(terminatorOf(model, span)));
  }
  remarks.advise("change it at once, with `removeAt(index)` for a list or `erase(key)` for a map");
}

}  // namespace pbml::sema
