#include <string>
#include <utility>

#include "compiler/sema/declare/declare.hpp"
#include "compiler/sema/declare/lookup.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

RoutineKind kindOfFunction(const Home& home, const ast::Function& function) {
  if (home.type == kNone) return RoutineKind::Function;
  if (function.isCommand) return RoutineKind::Command;
  return function.handles ? RoutineKind::Handler : RoutineKind::Method;
}

void checkHandling(Model& model, const Routine& routine) {
  const ast::Function& function = *routine.declaration;
  const std::string_view name = function.name.text;
  const auto refuse = [&](std::string_view fault) {
    return model.report(Code::BadHandler, routine.span, "`{}` {}", name, fault);
  };
  if (!function.handles) {
    if (function.isCommand)
      refuse("does not say when it runs").advise("add `handles` and a step, or `handles priority`");
  } else if (routine.kind == RoutineKind::Function) {
    refuse("is in no class, so it cannot handle a step").advise("move it into `class World {{ … }}` to run it once");
  } else if (!function.isCommand && !function.parameters.empty()) {
    refuse("handles a step, so nobody could give it arguments")
        .advise("remove the parameters, or write `command {}(…)` if players order it", name);
  } else if (function.result != nullptr) {
    refuse("handles a step, so nobody could take its result").advise("remove the result's type");
  } else if (!function.body) {
    refuse("handles a step but has no body").advise("give it one: what replaces it does not inherit `handles`");
  }
}

void checkBodyPresence(Model& model, const Routine& routine) {
  const bool mayLackBody = routine.home.type != kNone && !model.objects[routine.home.type].isClass;
  if (routine.body != nullptr || mayLackBody || routine.declaration->handles) return;
  model.report(Code::MissingMethod, routine.span, "`{}` has no body", routine.declaration->name.text)
      .advise("give it one: only a behavior may leave that to others, and declarations may come in any order");
}

}  // namespace

std::vector<RoutineParameter> resolveParameters(Model& model, const Home& home,
                                                const std::vector<ast::Parameter>& parameters, bool ofCommand) {
  std::vector<RoutineParameter> resolved;
  for (const ast::Parameter& parameter : parameters) {
    resolved.push_back({parameter.name, resolveType(model, home, *parameter.type)});
    if (!ofCommand && (parameter.low != nullptr || parameter.defaultValue != nullptr)) {
      model.report(Code::Syntax, parameter.span, "only the parameters of a `command` have bounds and defaults")
          .advise("remove them, and give the argument in each call");
    } else if (!ofCommand && (parameter.domain != nullptr || parameter.leastCount != nullptr)) {
      model.report(Code::Syntax, parameter.span, "only the parameters of a `command` have domains and counts")
          .advise("remove it, and test the argument with `require`");
    }
  }
  return resolved;
}

Symbol addFunction(Model& model, const Home& home, std::string name, const ast::Decl& decl) {
  const ast::Function& function = *decl.as<ast::Function>();
  const RoutineId id =
      model.addRoutine({.kind = kindOfFunction(home, function),
                        .name = std::move(name),
                        .span = function.name.span,
                        .home = home,
                        .parameters = resolveParameters(model, home, function.parameters, function.isCommand),
                        .result = function.result == nullptr ? kVoidType : resolveType(model, home, *function.result),
                        .body = function.body ? &*function.body : nullptr,
                        .declaration = &function});
  Routine& routine = model.routines[id];
  if (function.isCommand) declareCommand(model, routine);
  if (!decl.hadSyntaxError) {
    checkHandling(model, routine);
    checkBodyPresence(model, routine);
  }
  const SymbolKind kind = home.type == kNone ? SymbolKind::Function : SymbolKind::Method;
  return {kind, function.name.text, function.name.span, decl.doc, routine.result, id};
}

}  // namespace pbml::sema
