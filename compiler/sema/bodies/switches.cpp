#include <map>
#include <string>
#include <utility>

#include "compiler/sema/bodies/statements.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

/// The literal values that the cases of a `switch` name.
class Coverage {
 public:
  void add(Body& body, const Node& value) {
    failed_ = failed_ || value.failed();
    if (!value.is(Opcode::Constant)) return;
    const Constant& constant = body.model().program.constants[value.first];
    if (constant.initializer != kNone) return;
    const auto [earlier, isNew] = values_.try_emplace({constant.bits, constant.text}, value.span);
    if (isNew) return;
    body.report(Code::DuplicateName, value.span, "`{}` already has a case", body.model().source(value.span))
        .note(earlier->second, "the first is here")
        .advise("remove one");
  }

  /// After an error it says yes, so that no missing `return` follows from that.
  bool isComplete(const Model& model, TypeId subject) const {
    const Type type = typeInfo(model, subject);
    if (failed_ || subject == kErrorType) return true;
    if (subject == kBooleanType) return values_.size() == 2;
    return type.kind == TypeKind::Enum && values_.size() == model.program.enums[type.declaration].values.size();
  }

 private:
  std::map<std::pair<int64_t, std::string>, Span> values_;
  bool failed_ = false;
};

const Node* checkCaseBody(Body& body, const ast::SwitchCase& branch) {
  Span span = branch.label;
  if (!branch.statements.empty()) span.end = branch.statements.back()->span.end;
  return checkBlock(body, branch.statements, span);
}

void warnOfEmptyCases(Body& body, const ast::Switch& choice) {
  for (size_t index = 0; index + 1 < choice.cases.size(); ++index) {
    const ast::SwitchCase& branch = choice.cases[index];
    if (!branch.statements.empty() || branch.values.empty()) continue;
    body.report(Code::Unused, branch.label, "this case does nothing: it does not fall through to the next")
        .advise("for values that share their code, write `case a, b:`; to do nothing, write `{{}}`");
  }
}

}  // namespace

const Node* checkStatement(Body& body, const ast::Switch& choice, Span span) {
  NodeList steps;
  const Node* subject = body.evaluateOnce(checkValue(body, *choice.subject), steps);
  Coverage coverage;
  NodeList children;
  const Node* otherwise = nullptr;
  for (const ast::SwitchCase& branch : choice.cases) {
    NodeList tests;
    for (const ast::Expr* written : branch.values) {
      const Node* value = checkAs(body, *written, subject->type);
      coverage.add(body, *value);
      tests.push_back(applyOperator(body, ast::BinaryOp::Equal, subject, value, {written->span}));
    }
    if (tests.empty()) {
      otherwise = checkCaseBody(body, branch);
      continue;
    }
    children.push_back(body.node(NodeKind::Or, kBooleanType, branch.label, std::move(tests)));
    children.push_back(checkCaseBody(body, branch));
  }
  warnOfEmptyCases(body, choice);
  if (otherwise != nullptr) {
    children.push_back(otherwise);
  } else if (!children.empty() && coverage.isComplete(body.model(), subject->type)) {
    // The last case needs no test.
    children.erase(children.end() - 2);
  }
  return body.after(std::move(steps), body.node(NodeKind::Choice, kVoidType, span, std::move(children)));
}

}  // namespace pbml::sema
