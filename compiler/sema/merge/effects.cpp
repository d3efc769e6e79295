#include "compiler/sema/declare/lookup.hpp"
#include "compiler/sema/merge/merge.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

/// The type of the effect's amount: that of its stat.
TypeId resolveStat(Model& model, DeclaredEffect& declared, ObjectTypeId target) {
  const ast::Effect& syntax = *declared.syntax;
  const Attribute* stat = resolveAttribute(model, model.objects[target], syntax.stat);
  if (stat == nullptr) return kErrorType;
  if (stat->kind != FieldKind::Stat) {
    model.report(Code::TypeMismatch, syntax.stat.span, "`{}` is not a stat, so effects cannot modify it", stat->name)
        .note(stat->span, "it is declared here")
        .advise("declare it as `stat {}{};`", stat->type == kBooleanType ? "boolean " : "", stat->name);
    return kErrorType;
  }
  if (stat->type == kBooleanType && syntax.op != ast::EffectOp::Set) {
    model.report(Code::TypeMismatch, syntax.stat.span, "the boolean stat `{}` takes only `=` effects", stat->name)
        .advise("write `effect {} = true;`", stat->name);
    return kErrorType;
  }
  if (syntax.percent && syntax.op == ast::EffectOp::Set) {
    model.report(Code::TypeMismatch, syntax.amount->span, "an effect in `percent` adds or subtracts")
        .advise("write `+=` or `-=`: 150 percent of a value is `+= 50 percent`");
  }
  declared.effect.stat = model.intern.member(target, stat->name, stat->type);
  return stat->type;
}

void resolveReach(Model& model, DeclaredEffect& declared) {
  const ast::Effect& syntax = *declared.syntax;
  if (syntax.range)
    declared.effect.range = resolveRange(model, declared.home, *syntax.range).value_or(Range{RangeKind::World});
  if (!syntax.to) return;
  declared.effect.range = {RangeKind::To};
  const Attribute* addressee = resolveAttribute(model, model.objects[declared.home.type], *syntax.to);
  if (addressee == nullptr || addressee->type == kErrorType || objectOf(model, addressee->type) != nullptr) return;
  model
      .report(Code::TypeMismatch, syntax.to->span, "an effect goes `to` one object, but `{}` is `{}`", addressee->name,
              typeName(model, addressee->type))
      .advise("name an attribute that refers to an object, or give a `range`");
}

RoutineId addTerm(Model& model, const DeclaredEffect& declared, const ast::Expr* value, TypeId target, TypeId result) {
  if (value == nullptr) return kNone;
  const bool survives = declared.syntax->survives;
  std::vector<RoutineParameter> parameters;
  if (survives) parameters.push_back({{"owner", {}}, kPlayerType});
  parameters.push_back({{"target", {}}, target});
  return model.addRoutine(
      {.kind = survives ? RoutineKind::SurvivingTerm : RoutineKind::EffectTerm,
       .name = fmt::format("{}.effect {}", model.objects[declared.home.type].name, declared.syntax->stat.text),
       .span = value->span,
       .home = declared.home,
       .parameters = std::move(parameters),
       .result = result,
       .value = value});
}

void resolveEffect(Model& model, DeclaredEffect& declared) {
  const ast::Effect& syntax = *declared.syntax;
  const ObjectTypeId target = syntax.type ? resolveObjectType(model, declared.home, *syntax.type) : declared.home.type;
  const TypeId targetType = target == kNone ? kErrorType : model.objects[target].type;
  const TypeId amountType = target == kNone ? kErrorType : resolveStat(model, declared, target);
  resolveReach(model, declared);

  Effect& effect = declared.effect;
  effect.op = syntax.op == ast::EffectOp::Set ? EffectOp::Assign : EffectOp::Add;
  if (syntax.percent) effect.op = EffectOp::Percent;
  effect.negated = syntax.op == ast::EffectOp::Subtract;
  effect.survives = syntax.survives;
  effect.amount = addTerm(model, declared, syntax.amount, targetType, amountType);
  effect.condition = addTerm(model, declared, syntax.condition, targetType, kBooleanType);
  if (syntax.condition != nullptr) effect.conditionSpan = syntax.condition->span;
}

}  // namespace

void resolveEffects(Model& model) {
  for (DeclaredEffect& declared : model.effects) resolveEffect(model, declared);
}

}  // namespace pbml::sema
