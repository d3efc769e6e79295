#include <algorithm>

#include "compiler/sema/lints/lints.hpp"
#include "compiler/sema/model/type_rules.hpp"
#include "core/library/natives.hpp"

namespace pbml::sema {
namespace {

bool jumpsAway(const Node& statement) {
  return statement.kind == NodeKind::Break || statement.kind == NodeKind::Continue || statement.is(Opcode::Return) ||
         statement.is(Opcode::ReturnValue);
}

void lintUnreachable(Model& model, const Node& node) {
  if (node.kind == NodeKind::Sequence && node.children.size() > 1) {
    const auto last = node.children.end() - 1;
    const auto jump = std::find_if(node.children.begin(), last, [](const Node* child) { return jumpsAway(*child); });
    if (jump != last)
      model.report(Code::Unused, jump[1]->span, "this can never run")
          .note((*jump)->span, "this comes first")
          .advise("remove it");
  }
}

void lintStraySemicolon(Model& model, const Node& node) {
  if (node.kind == NodeKind::Choice || node.kind == NodeKind::Loop || node.kind == NodeKind::ForEach) {
    for (const Node* child : node.children) {
      if (child->kind != NodeKind::Sequence || model.source(child->span) != ";") continue;
      model.report(Code::Unused, child->span, "this `;` is the whole body, so what follows runs regardless")
          .fix({"remove it; for an empty body, write `{}`", "", child->span});
    }
  }
}

void lintDroppedResult(Model& model, const Node& node) {
  if (!node.is(Opcode::Pop) || !node.children[0]->is(Opcode::CallNative)) return;
  const NativeInfo& native = kNatives.at(node.children[0]->first);
  if (native.conduct != Conduct::Pure) return;
  model.report(Code::Unused, node.span, "`{}` changes nothing, and its result is dropped", native.name)
      .advise("keep the result, as in `var result = {};`", model.source(node.children[0]->span));
}

/// `effect City.bonus += 1;` in a market, which has forgotten its range.
void lintUnfeltEffect(Model& model, const DeclaredEffect& declared) {
  const Effect& effect = declared.effect;
  if (effect.stat == kNone || effect.range.kind != RangeKind::Local || !model.objects[declared.home.type].isClass)
    return;
  const ObjectInfo& source = model.objects[declared.home.type];
  const ObjectInfo& target = model.objects[model.program.members[effect.stat].receiver];
  if (isSubtype(model, source.type, target.type)) return;
  model
      .report(Code::Unused, effect.span, "nothing feels this effect: it reaches only its source, and a `{}` is no `{}`",
              source.name, target.name)
      .advise("add a range, such as `range {}` or `range World`", target.name);
}

void lintIdleRenames(Model& model, const ast::Decl& decl) {
  const auto warn = [&](const std::optional<ast::Name>& was) {
    if (!was) return;
    model
        .report(Code::Unused, was->span,
                "`was` does nothing here, since a game keeps values whatever their type is called")
        .advise("remove it");
  };
  if (const auto* enumeration = decl.as<ast::Enum>()) warn(enumeration->was);
  if (const auto* record = decl.as<ast::Struct>()) warn(record->was);
}

}  // namespace

void lintUselessCode(Model& model) {
  const std::vector<Step>& steps = model.program.steps;
  const bool passesPriority =
      model.phasesIncomplete || std::any_of(steps.begin(), steps.end(), [](const Step& step) { return step.priority; });
  for (const Routine& routine : model.routines) {
    if (!isLintable(routine)) continue;
    forEachNode(*routine.tree, [&](const Node& node) {
      lintUnreachable(model, node);
      lintStraySemicolon(model, node);
      lintDroppedResult(model, node);
    });
    const bool waitsForPriority = routine.kind == RoutineKind::Command && routine.step == kNone &&
                                  routine.declaration->handles &&
                                  routine.declaration->handles->phase.text == "priority";
    if (!waitsForPriority || passesPriority) continue;
    model
        .report(Code::Unused, routine.declaration->handles->span,
                "no step passes priority, so this command can never run")
        .advise("write `priority` after a step in the phases file");
  }
  for (const DeclaredEffect& declared : model.effects) lintUnfeltEffect(model, declared);
  for (const auto& file : model.files) {
    for (const ast::Decl* decl : file->declarations) lintIdleRenames(model, *decl);
  }
}

}  // namespace pbml::sema
