#include <fmt/format.h>
#include <span>
#include "compiler/sema/declare/declare.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

class CommandDeclarer {
 public:
  CommandDeclarer(Model& model, Routine& routine)
      : model_(model), routine_(routine), syntax_(*routine.declaration), command_(routine.command) {}

  void run() {
    command_.preview = syntax_.isPreview;
    if (syntax_.was) command_.formerName = syntax_.was->text;
    if (handlesQuestion()) {
      routine_.parameters.insert(routine_.parameters.begin(), {{"asked", {}}, kPlayerType});
      command_.parameters.push_back({.name = "asked", .type = kPlayerType});
      command_.filled = 1;
    }
    for (const ast::Parameter& parameter : syntax_.parameters) addParameter(parameter);
    // All parameters are in scope here, so that one which the player gives is never taken for an attribute.
    command_.guard = addTerm("when", syntax_.guard, kBooleanType);
    command_.guardReason = addTerm("when", syntax_.guardReason, kStringType);
  }

 private:
  bool handlesQuestion() const {
    return syntax_.handles && syntax_.handles->phase.text == "question" && !syntax_.handles->sub &&
           !model_.hasPhaseCalledQuestion;
  }

  /// Code that takes the parameters which have been added so far.
  RoutineId addTerm(std::string_view name, const ast::Expr* value, TypeId result) {
    if (value == nullptr) return kNone;
    command_.restricted = true;
    const auto earlier = std::span(routine_.parameters).first(command_.parameters.size());
    return model_.addRoutine({.kind = RoutineKind::CommandTerm,
                              .name = fmt::format("{}.{}", routine_.name, name),
                              .span = value->span,
                              .home = routine_.home,
                              .parameters = {earlier.begin(), earlier.end()},
                              .result = result,
                              .value = value});
  }

  ConstantId addConstant(const Parameter& parameter, const ast::Expr* value, TypeId type) {
    return model_.addInitializer(fmt::format("{}.{}", routine_.name, parameter.name), value->span, routine_.home, type,
                                 value);
  }

  void addParameter(const ast::Parameter& syntax) {
    const TypeId type = routine_.parameters[command_.parameters.size()].type;
    const TypeId item = kindOf(model_, type) == TypeKind::List ? typeInfo(model_, type).element : type;
    Parameter parameter{.name = std::string(syntax.name.text), .type = type};
    if (syntax.low != nullptr) addBounds(parameter, syntax, item);
    if (syntax.domain != nullptr) addDomain(parameter, syntax, item);
    if (syntax.leastCount != nullptr) addCount(parameter, syntax);
    if (syntax.defaultValue != nullptr) parameter.fallback = addConstant(parameter, syntax.defaultValue, type);
    command_.parameters.push_back(std::move(parameter));
  }

  void addBounds(Parameter& parameter, const ast::Parameter& syntax, TypeId item) {
    if (!isNumber(item) && item != kErrorType) {
      model_.report(Code::TypeMismatch, syntax.low->span, "only numbers have bounds")
          .advise("list the values that it may have after `in`, or test it with `require`");
      return;
    }
    if (syntax.domain != nullptr) {
      model_.report(Code::TypeMismatch, syntax.low->span, "`{}` has both bounds and a domain", parameter.name)
          .advise("remove the bounds: the domain takes their place");
    }
    parameter.lowest = addConstant(parameter, syntax.low, item);
    parameter.highest = addConstant(parameter, syntax.high, item);
    requireRising(*syntax.low, syntax.high);
  }

  void addDomain(Parameter& parameter, const ast::Parameter& syntax, TypeId item) {
    if (syntax.domainEnd != nullptr && item != kIntType && item != kErrorType) {
      model_
          .report(Code::TypeMismatch, syntax.domain->span, "a range holds ints, and `{}` takes `{}`", parameter.name,
                  typeName(model_, item))
          .advise("give a list of the values that it may have");
    }
    parameter.domain =
        addTerm(parameter.name, syntax.domain, syntax.domainEnd == nullptr ? model_.intern.listOf(item) : kIntType);
    parameter.domainEnd = addTerm(parameter.name, syntax.domainEnd, kIntType);
  }

  void addCount(Parameter& parameter, const ast::Parameter& syntax) {
    if (parameter.type != kErrorType && kindOf(model_, parameter.type) != TypeKind::List) {
      model_.report(Code::TypeMismatch, syntax.leastCount->span, "only a list has a `count`")
          .advise("remove it, or declare `{}` as `{}[]`", parameter.name, typeName(model_, parameter.type));
    }
    parameter.leastCount = addTerm(parameter.name, syntax.leastCount, kIntType);
    parameter.mostCount = addTerm(parameter.name, syntax.mostCount, kIntType);
    requireRising(*syntax.leastCount, syntax.mostCount);
  }

  void requireRising(const ast::Expr& lower, const ast::Expr* upper) {
    const auto* low = lower.as<ast::IntLiteral>();
    const auto* high = upper == nullptr ? nullptr : upper->as<ast::IntLiteral>();
    if (low == nullptr || high == nullptr || low->value <= high->value) return;
    model_.report(Code::TypeMismatch, lower.span, "no number is from {} to {}", low->value, high->value)
        .advise("give the lower bound first");
  }

  Model& model_;
  Routine& routine_;
  const ast::Function& syntax_;
  Command& command_;
};

}  // namespace

void declareCommand(Model& model, Routine& command) { CommandDeclarer(model, command).run(); }

}  // namespace pbml::sema
