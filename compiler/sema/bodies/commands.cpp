#include <algorithm>

#include "compiler/sema/bodies/bodies.hpp"
#include "compiler/sema/model/type_rules.hpp"
#include "core/text/typed_text.hpp"

namespace pbml::sema {
namespace {

class CommandChecker {
 public:
  CommandChecker(Model& model, Routine& routine) : model_(model), routine_(routine), command_(routine.command) {}

  void run() {
    if (command_.isQuestion()) {
      checkQuestionName();
      const auto asked = model_.asks.find(model_.symbols.family(routine_.symbol));
      // Until it is asked, there is no telling which parameters are the player's.
      if (asked == model_.asks.end()) return;
      command_.event = asked->second.event;
      command_.filled = static_cast<uint32_t>(
          std::min(model_.program.events[command_.event].parameters.size(), command_.parameters.size()));
      for (size_t index = 1; index < command_.filled; ++index) checkFilled(index, asked->second.span);
    }
    for (size_t index = command_.filled; index < command_.parameters.size(); ++index) checkGiven(index);
    checkGuard(command_.guard);
    checkGuard(command_.guardReason);
  }

 private:
  const ast::Parameter& syntaxOf(size_t index) const {
    return routine_.declaration->parameters[command_.isQuestion() ? index - 1 : index];
  }

  /// An answer has no subject, so nothing else that has none may be spelt like it.
  void checkQuestionName() {
    const ast::Name& name = routine_.declaration->name;
    const std::string key = keyOf(name.text);
    if (std::ranges::find(kOrderKeywords, key) != kOrderKeywords.end()) {
      model_.report(Code::DuplicateName, name.span, "`{}` is a word of orders, so nobody could answer this", key)
          .advise("give the question another name");
    }
    for (const MergedMethod& method : model_.objects[kPlayerClass].methods) {
      const Routine& other = model_.routines[method.routine];
      if (other.kind != RoutineKind::Command || other.command.isQuestion()) continue;
      if (!hasKey(other.declaration->name.text, key)) continue;
      model_.report.duplicate(name, other.span)
          .advise("an answer is written like a command of `Player`: rename one of the two");
    }
  }

  void checkFilled(size_t index, Span asked) {
    const ast::Parameter& syntax = syntaxOf(index);
    if (syntax.domain == nullptr && syntax.leastCount == nullptr && syntax.low == nullptr) return;
    model_
        .report(Code::TypeMismatch, syntax.span, "`ask` fills `{}`, so the player has no choice of it to limit",
                syntax.name.text)
        .note(asked, "it is asked here")
        .advise("leave the argument out of `ask`, or remove the limit");
  }

  void checkGiven(size_t index) {
    const ast::Parameter& syntax = syntaxOf(index);
    const Parameter& parameter = command_.parameters[index];
    if (parameter.type == kErrorType) return;
    const bool isLastList = index + 1 == command_.parameters.size() && kindOf(model_, parameter.type) == TypeKind::List;
    const TypeKind item = kindOf(model_, isLastList ? typeInfo(model_, parameter.type).element : parameter.type);
    if (item == TypeKind::List || item == TypeKind::Map || item == TypeKind::Struct) {
      model_
          .report(Code::TypeMismatch, syntax.type->span, "players cannot write a `{}` here",
                  typeName(model_, parameter.type))
          .advise("a command takes ints, floats, booleans, strings, enums and objects; only the last may be a list");
    } else if (command_.isQuestion() && !model_.program.canList(parameter)) {
      model_
          .report(Code::TypeMismatch, syntax.span, "the values of `{}` cannot be listed, so no answer could be drawn",
                  parameter.name)
          .advise("give it a domain, as in `{} {} in {}`, or fill it in `ask`", typeName(model_, parameter.type),
                  parameter.name, item == TypeKind::Int ? "1..10" : "choices()");
    }
    if (index > command_.filled && parameter.fallback == kNone && !isLastList &&
        command_.parameters[index - 1].fallback != kNone) {
      model_.report(Code::BadHandler, syntax.name.span, "`{}` has no default, but follows one that has", parameter.name)
          .advise("put the parameters with defaults last");
    }
  }

  void checkGuard(RoutineId term) {
    if (term == kNone || model_.routines[term].tree == nullptr) return;
    forEachNode(*model_.routines[term].tree, [&](const Node& node) {
      // Local 0 is `self`.
      if (!node.is(Opcode::LoadLocal) || node.first <= command_.filled || node.first > command_.parameters.size())
        return;
      model_
          .report(Code::Misplaced, node.span, "a guard is tested before the player chooses, so it cannot use `{}`",
                  command_.parameters[node.first - 1].name)
          .advise("give the parameter a domain with `in`, or test it with `require` in the body");
    });
  }

  Model& model_;
  Routine& routine_;
  Command& command_;
};

}  // namespace

void checkCommands(Model& model) {
  for (Routine& routine : model.routines) {
    if (routine.kind == RoutineKind::Command) CommandChecker(model, routine).run();
  }
}

}  // namespace pbml::sema
