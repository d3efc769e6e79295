#include "compiler/sema/bodies/bodies.hpp"

#include <utility>

#include <map>
#include "compiler/sema/bodies/statements.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

/// Makes a listener return at once unless its `when` holds.
const Node* guardedBy(Body& body, RoutineId guard, const Node* statements) {
  const Span span = body.model().routines[guard].span;
  NodeList arguments;
  for (uint32_t local = 0; local <= body.routine().parameters.size(); ++local)
    arguments.push_back(body.load(local, span));
  const Node* holds = body.operation(Opcode::Call, kBooleanType, span, std::move(arguments), {guard});
  return body.node(NodeKind::Choice, kVoidType, span, {holds, statements});
}

const Node* checkStatements(Body& body, const ast::Body& syntax) {
  Routine& routine = body.routine();
  const Node* statements = checkBlock(body, syntax.statements, syntax.span);
  routine.hasErrors = routine.hasErrors || syntax.hadSyntaxError;
  const bool needsResult = routine.kind == RoutineKind::Function || routine.kind == RoutineKind::Method;
  if (needsResult && routine.result != kVoidType && routine.result != kErrorType && !syntax.hadSyntaxError &&
      completes(body.model(), *statements)) {
    body.report(Code::MissingReturn, routine.span, "`{}` can reach its end without returning `{}`",
                routine.declaration->name.text, typeName(body.model(), routine.result))
        .note({syntax.span.file, syntax.span.end - 1, syntax.span.end}, "it ends here")
        .advise("add a `return` at the end, or give each `if` an `else` and each `switch` a `default`");
  }
  return routine.guard == kNone ? statements : guardedBy(body, routine.guard, statements);
}

const Node* checkEffectList(Body& body, const ast::Expr& expression) {
  const Node* list = checkValue(body, expression);
  if (kindOf(body.model(), list->type) == TypeKind::List) {
    body.routine().result = list->type;
  } else if (!list->failed()) {
    body.report(Code::TypeMismatch, expression.span, "an effect's `for` takes a list, not {}", typeOfValue(body, *list))
        .advise("of a map, take `.keys()` or `.values()`");
  }
  return body.operation(Opcode::ReturnValue, kVoidType, expression.span, {list});
}

/// Gives null if the routine is not needed, because its constant is a literal.
const Node* checkResult(Body& body, const ast::Expr& expression) {
  const Routine& routine = body.routine();
  if (routine.kind == RoutineKind::EffectList) return checkEffectList(body, expression);
  const Node* value = checkAs(body, expression, routine.result);
  std::vector<Constant>& constants = body.model().program.constants;
  if (routine.constant != kNone && !routine.isOption && value->is(Opcode::Constant) &&
      constants[value->first].initializer == kNone) {
    constants[routine.constant] = constants[value->first];
    constants[routine.constant].type = routine.result;
    return nullptr;
  }
  return body.operation(Opcode::ReturnValue, kVoidType, expression.span, {value});
}

/// In a view, an object that shows only its behavior has no answer to a method which that leaves to its classes.
bool mayAnswerForMask(const Model& model, const Routine& routine) {
  return routine.kind == RoutineKind::Method && routine.result != kErrorType &&
         std::ranges::any_of(model.objects, [&](const ObjectInfo& object) {
           return object.maskedAs != kNone && implements(model, object.maskedAs, routine.home.type);
         });
}

const Node* returnZero(Body& body) {
  const Routine& routine = body.routine();
  if (routine.result == kVoidType) return body.node(NodeKind::Sequence, kVoidType, routine.span);
  return body.operation(Opcode::ReturnValue, kVoidType, routine.span, {body.zero(routine.result, routine.span)});
}

void checkRoutine(Model& model, Routine& routine, WorldFiles& files) {
  const bool isLeftToClasses = routine.body == nullptr && routine.value == nullptr;
  if (isLeftToClasses && !mayAnswerForMask(model, routine)) return;
  const size_t errorsBefore = model.report.errorCount();
  Body body(model, routine, files);
  const Body::Block parameters(body, isLeftToClasses           ? routine.span
                                     : routine.body == nullptr ? routine.value->span
                                                               : routine.body->span);
  if (routine.hasSelf()) body.temporary(model.objects[routine.home.type].type);
  for (const RoutineParameter& parameter : routine.parameters) {
    body.declareLocal(parameter.name, parameter.type, SymbolKind::Parameter);
  }
  if (isLeftToClasses) {
    routine.tree = returnZero(body);
    return;
  }
  routine.tree = routine.body == nullptr ? checkResult(body, *routine.value) : checkStatements(body, *routine.body);
  routine.hasErrors = routine.hasErrors || model.report.errorCount() > errorsBefore;
}

/// Call once the constants and the effect's list have been checked.
void finishEffect(Model& model, DeclaredEffect& declared) {
  const Effect& effect = declared.effect;
  if (effect.layer != kNone) {
    const Constant& layer = model.program.constants[effect.layer];
    if (layer.initializer == kNone && layer.bits == 0) {
      model.report(Code::TypeMismatch, declared.syntax->layer->span, "layer 0 is that of effects without a `layer`")
          .advise("leave it out, or choose a layer below or above them, such as -1 or 1");
    }
  }
  const TypeId list = effect.items == kNone ? kErrorType : model.routines[effect.items].result;
  if (list == kErrorType) return;
  for (const RoutineId term : {effect.amount, effect.condition, effect.key}) {
    if (term != kNone) model.routines[term].parameters.back().type = typeInfo(model, list).element;
  }
  if (effect.survives) declared.survivingItemsType = model.intern.mapOf(kIntType, list);
}

/// Guards, domains and the terms of an effect are routines of their own, and each declares the parameters again.
void uniteRepeatedParameters(SymbolTable& symbols) {
  std::map<std::pair<Span, std::string_view>, SymbolId> first;
  for (SymbolId id = 0; id < symbols.size(); ++id) {
    const Symbol& symbol = symbols[id];
    if (symbol.kind == SymbolKind::Parameter && symbol.span.valid())
      symbols.unite(first.try_emplace({symbol.span, symbol.name}, id).first->second, id);
  }
}

}  // namespace

void checkBodies(Model& model, WorldFiles& files) {
  // Routines that are added on the way need no checking.
  const size_t count = model.routines.size();
  const auto checkEach = [&](const auto& isDue) {
    for (size_t id = 0; id < count; ++id) {
      if (isDue(model.routines[id].kind)) checkRoutine(model, model.routines[id], files);
    }
  };
  // Constants come first, so that a `switch` knows which are literals. An effect's list gives its item's type.
  checkEach([](RoutineKind kind) { return kind == RoutineKind::Initializer; });
  checkEach([](RoutineKind kind) { return kind == RoutineKind::EffectList; });
  for (DeclaredEffect& effect : model.effects) finishEffect(model, effect);
  checkEach([](RoutineKind kind) { return kind != RoutineKind::Initializer && kind != RoutineKind::EffectList; });
  uniteRepeatedParameters(model.symbols);
}

}  // namespace pbml::sema
