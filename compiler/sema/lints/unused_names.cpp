#include <unordered_set>

#include "compiler/sema/calls/calls.hpp"
#include "compiler/sema/lints/lints.hpp"
#include "core/library/hooks.hpp"

namespace pbml::sema {
namespace {

/// A method that misses a hook's signature by mistake has an error of its own, and is not also called unused.
bool isMeantAsHook(const ObjectInfo& object, const MergedMethod& method) {
  const HookInfo* named = findHookNamed(object.name, method.key);
  return method.hook != Hook::None || (named != nullptr && named->misfit == HookMisfit::Error);
}

/// The families of what is of use without being named: what the game calls or shows, and what a library offers.
std::unordered_set<SymbolId> familiesUsedUnnamed(const Model& model) {
  std::unordered_set<SymbolId> families;
  const auto add = [&](SymbolId symbol) { families.insert(model.symbols.family(symbol)); };
  for (ObjectTypeId type = 0; type < model.objects.size(); ++type) {
    for (const MergedMethod& method : model.objects[type].methods) {
      const Routine& routine = model.routines[method.routine];
      if (routine.kind != RoutineKind::Method || method.shown || isMeantAsHook(model.objects[type], method))
        add(routine.symbol);
    }
    for (const Attribute& attribute : model.objects[type].attributes) {
      if (attribute.symbol != kNone &&
          (attribute.visibility != Visibility::Hidden || attribute.kind == FieldKind::Device))
        add(attribute.symbol);
    }
  }
  for (const auto& entry : model.scopes[kWorldScope].symbols) {
    const Symbol& library = model.symbols[entry.second];
    if (library.kind != SymbolKind::Library) continue;
    for (const auto& member : model.scopes[library.members].symbols) add(member.second);
  }
  return families;
}

std::string_view adviceOnUncalled(const Model& model, const Symbol& method) {
  const std::string_view name = method.name;
  if (name == model.objects[model.routines[method.index].home.type].name || name == "__init__" ||
      name == "constructor") {
    return "there are no constructors: `new` gives the first values, and an `enter { … }` block then runs";
  }
  if (name == "toString" || name == "__str__")
    return "an object's text is always like `Ship#7`: call this where you want more";
  return "to run it each turn, add `handles` and a step; for set-up, call it from `enter`; else remove it";
}

void warnOfUnused(Model& model, const Symbol& symbol) {
  const auto warn = [&](std::string_view fault) {
    return model.report(Code::Unused, symbol.span, "`{}` {}", symbol.name, fault);
  };
  switch (symbol.kind) {
    case SymbolKind::Local: warn("is never read").advise("remove it, or begin its name with `_`"); break;
    case SymbolKind::Method: warn("is never called").advise("{}", adviceOnUncalled(model, symbol)); break;
    case SymbolKind::Function:
      warn("is never called")
          .advise("{}",
                  symbol.name == "main" ? "a game starts in `class World { enter { … } }`" : "call it, or remove it");
      break;
    case SymbolKind::Attribute:
    case SymbolKind::Constant:
    case SymbolKind::Event: warn("is never used").advise("use it, or remove it"); break;
    default: break;
  }
}

}  // namespace

void lintUnusedNames(Model& model) {
  for (const Routine& routine : model.routines) {
    if (!routine.command.isQuestion() || routine.command.event != kNone || !model.isOwn(routine.span)) continue;
    const std::string_view name = routine.declaration->name.text;
    model.report(Code::Unused, routine.span, "the question `{}` is never asked", name)
        .advise("write `ask PLAYER to {}(…);` where it arises, or remove it", name);
  }
  const std::unordered_set<SymbolId> exempt = familiesUsedUnnamed(model);
  for (SymbolId id = 0; id < model.symbols.size(); ++id) {
    const Symbol& symbol = model.symbols[id];
    if (model.symbols.family(id) != id || model.symbols.isUsed(id) || exempt.contains(id)) continue;
    const bool isMeant = symbol.name.starts_with('_') && !symbol.name.ends_with("__");
    if (model.isOwn(symbol.span) && !isMeant) warnOfUnused(model, symbol);
  }
}

}  // namespace pbml::sema
