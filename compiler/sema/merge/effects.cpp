#include <fmt/format.h>
#include "compiler/sema/declare/lookup.hpp"
#include "compiler/sema/merge/merge.hpp"
#include "compiler/sema/model/type_rules.hpp"

namespace pbml::sema {
namespace {

/// The types of what an effect gives, and of the key that it gives it to.
struct TermTypes {
  TypeId amount = kErrorType;
  TypeId key = kErrorType;
};

/// Nothing unless the effect has a key exactly if its stat is a map.
std::optional<TermTypes> termTypesOf(Model& model, const ast::Effect& syntax, const Attribute& stat) {
  const Type type = typeInfo(model, stat.type);
  const bool isMap = type.kind == TypeKind::Map;
  if (stat.type == kErrorType) return std::nullopt;
  if (isMap == (syntax.key != nullptr)) return isMap ? TermTypes{type.element, type.key} : TermTypes{stat.type};
  if (isMap) {
    model.report(Code::TypeMismatch, syntax.stat.span, "`{}` is a map, and an effect changes one key of it", stat.name)
        .advise("write `effect {}[KEY] …`, with `for (… in …)` for several keys", stat.name);
  } else {
    model.report(Code::TypeMismatch, syntax.key->span, "`{}` is no map, so it has no keys", stat.name)
        .advise("remove the key, or declare it as `stat map<KEY, int> {};`", stat.name);
  }
  return std::nullopt;
}

TermTypes resolveStat(Model& model, DeclaredEffect& declared, ObjectTypeId target) {
  const ast::Effect& syntax = *declared.syntax;
  const Attribute* stat = resolveAttribute(model, model.objects[target], syntax.stat);
  if (stat == nullptr) return {};
  if (stat->kind != FieldKind::Stat) {
    Remarks remarks = model.report(Code::TypeMismatch, syntax.stat.span,
                                   "`{}` is not a stat, so effects cannot modify it", stat->name);
    if (stat->name == "owner") {
      remarks.advise("keep `stat Player controller;`, and let a `when` set `owner` from it");
    } else {
      remarks.note(stat->span, "it is declared here")
          .advise("declare it as `stat {}{};`", stat->type == kIntType ? "" : typeName(model, stat->type) + ' ',
                  stat->name);
    }
    return {};
  }
  const std::optional<TermTypes> types = termTypesOf(model, syntax, *stat);
  if (!types) return {};
  if (types->amount != kIntType && syntax.op != ast::EffectOp::Set) {
    model
        .report(Code::TypeMismatch, syntax.stat.span, "the {} stat `{}` takes only `=` effects",
                typeName(model, types->amount), stat->name)
        .advise("write `effect {} = {};`", stat->name, types->amount == kBooleanType ? "true" : "…");
    return {kErrorType, types->key};
  }
  if (syntax.percent && syntax.op == ast::EffectOp::Set) {
    model.report(Code::TypeMismatch, syntax.amount->span, "an effect in `percent` adds or subtracts")
        .advise("write `+=` or `-=`: 150 percent of a value is `+= 50 percent`");
  }
  declared.effect.stat = model.intern.member(target, stat->name, stat->type);
  return *types;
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

std::string routineName(const Model& model, const DeclaredEffect& declared) {
  return fmt::format("{}.effect {}", model.objects[declared.home.type].name, declared.syntax->stat.text);
}

/// A key has no `target`. The item's type is known only once the list has been checked.
RoutineId addTerm(Model& model, const DeclaredEffect& declared, const ast::Expr* value, std::optional<TypeId> target,
                  TypeId result) {
  if (value == nullptr) return kNone;
  const ast::Effect& syntax = *declared.syntax;
  std::vector<RoutineParameter> parameters;
  if (syntax.survives) parameters.push_back({{"owner", {}}, kPlayerType});
  if (target) parameters.push_back({{"target", {}}, *target});
  if (syntax.each) parameters.push_back({syntax.each->first, kErrorType});
  return model.addRoutine({.kind = syntax.survives ? RoutineKind::SurvivingTerm : RoutineKind::EffectTerm,
                           .name = routineName(model, declared),
                           .span = value->span,
                           .home = declared.home,
                           .parameters = std::move(parameters),
                           .result = result,
                           .value = value});
}

RoutineId addList(Model& model, const DeclaredEffect& declared, const ast::Iteration& each) {
  if (each.second || each.rangeEnd != nullptr) {
    model.report(Code::TypeMismatch, each.source->span, "an effect's `for` takes one name and a list")
        .advise("make a list first, as in `for (i in [n for n in 0..3])` or `for (key in table.keys())`");
    return kNone;
  }
  return model.addRoutine({.kind = RoutineKind::EffectList,
                           .name = routineName(model, declared),
                           .span = each.source->span,
                           .home = declared.home,
                           .result = kErrorType,
                           .value = each.source});
}

void resolveEffect(Model& model, DeclaredEffect& declared) {
  const ast::Effect& syntax = *declared.syntax;
  const ObjectTypeId target = syntax.type ? resolveObjectType(model, declared.home, *syntax.type) : declared.home.type;
  const TypeId targetType = target == kNone ? kErrorType : model.objects[target].type;
  const TermTypes types = target == kNone ? TermTypes{} : resolveStat(model, declared, target);
  resolveReach(model, declared);

  Effect& effect = declared.effect;
  effect.op = syntax.op == ast::EffectOp::Set ? EffectOp::Assign : EffectOp::Add;
  if (syntax.percent) effect.op = EffectOp::Percent;
  effect.negated = syntax.op == ast::EffectOp::Subtract;
  effect.survives = syntax.survives;
  effect.amount = addTerm(model, declared, syntax.amount, targetType, types.amount);
  effect.condition = addTerm(model, declared, syntax.condition, targetType, kBooleanType);
  effect.key = addTerm(model, declared, syntax.key, std::nullopt, types.key);
  if (syntax.each) effect.items = addList(model, declared, *syntax.each);
  if (syntax.layer != nullptr)
    effect.layer =
        model.addInitializer(routineName(model, declared), syntax.layer->span, declared.home, kIntType, syntax.layer);
  if (syntax.condition != nullptr) effect.conditionSpan = syntax.condition->span;
}

}  // namespace

void resolveEffects(Model& model) {
  for (DeclaredEffect& declared : model.effects) resolveEffect(model, declared);
}

}  // namespace pbml::sema
