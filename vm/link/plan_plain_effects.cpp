#include <algorithm>

#include "vm/link/linked.hpp"

namespace pbml::vm {
namespace {

/// Whether the code does nothing but give a constant, which the unoptimised code need not show.
std::optional<Slot> constantOf(const Linked& linked, const Routine& routine) {
  const std::vector<Instruction>& code = routine.source->code;
  const bool isConstant =
      code.size() >= 2 && code[0].opcode == Opcode::Constant && code[1].opcode == Opcode::ReturnValue;
  return isConstant ? std::optional(linked.constants[code[0].first]) : std::nullopt;
}

bool addsConstant(const Linked& linked, const EffectPlan& plan) {
  return plan.effect->op == EffectOp::Add && constantOf(linked, *plan.amount).value_or(INT64_MIN) != INT64_MIN;
}

FixedAdditions findLists(const Linked& linked, ColumnId stat) {
  FixedAdditions found;
  const auto note = [](std::vector<ColumnId>& lists, ColumnId list) {
    if (list != kNone) lists.push_back(list);
  };
  for (const Channel* channel : linked.columns[stat].channels) {
    switch (channel->range.kind) {
      case RangeKind::World: note(found.ofWorld, channel->lists[kWorldClass]); break;
      case RangeKind::Player: note(found.ofOwner, channel->lists[kPlayerClass]); break;
      case RangeKind::Enclosing: found.ofAncestors.push_back(channel->lists.data()); break;
      default: note(found.ofTarget, channel->lists[linked.layout.columns()[stat].owner]);
    }
  }
  return found;
}

}  // namespace

void planPlainEffects(Linked& linked) {
  for (EffectPlan& plan : linked.effects) {
    plan.readsStats = plan.amount->reach.readsStats ||
                      (plan.condition != nullptr && plan.condition->reach.readsStats) || plan.items != nullptr ||
                      plan.key != nullptr;
    if (addsConstant(linked, plan))
      plan.fixedAddition = constantOf(linked, *plan.amount).value_or(0) * (plan.effect->negated ? -1 : 1);
  }
  const auto isFixed = [&](const EffectPlan* plan) {
    return plan->fixedAddition && !plan->readsStats && (plan->condition == nullptr || !plan->effect->survives);
  };
  const auto areFixed = [&](const Channel* channel) { return std::ranges::all_of(channel->effects, isFixed); };
  for (ColumnId id = 0; id < linked.columns.size(); ++id) {
    ColumnPlan& column = linked.columns[id];
    if (column.feelsEffects() && column.hasOnlyPlainEffects && std::ranges::all_of(column.localEffects, isFixed) &&
        std::ranges::all_of(column.channels, areFixed))
      column.fixedAdditions = findLists(linked, id);
  }
}

}  // namespace pbml::vm
