#include "vm/rules/expansions.hpp"

#include <algorithm>

#include "vm/value/compare.hpp"
#include "vm/value/list.hpp"

namespace pbml::vm {

void Expansions::refresh(Machine& machine) {
  if (referrers_.empty()) return;
  const Linked& linked = state_.linked;
  state_.triggers.drain(linked.firstExpansion, kNone, [&](uint32_t id, Triggers::Due& due) {
    const ConditionPlan& watched = linked.conditions[id];
    for (const Ref source : referrers_[id - linked.firstExpansion].resolve(state_.world, watched, watched.state, due)) {
      if (state_.world.isLive(source) && state_.world.inState(source, watched.state)) {
        expand(machine, *watched.expands, source);
      }
    }
  });
  state_.effects.finishExpanding();
}

void Expansions::expand(Machine& machine, const EffectPlan& plan, Ref source) {
  constexpr int64_t kStepsToExpand = 1'000'000;
  Local items;
  Local keys;
  bool succeeded = true;
  try {
    machine.withCalls([&] {
      machine.budget = std::min(machine.budget, kStepsToExpand);
      if (plan.items != nullptr) items = Local(machine.call(*plan.items, {source}));
      if (plan.key != nullptr) keys = keysOf(machine, plan, source, *items);
    });
  } catch (const Fault& fault) {
    if (fault.outOfMemory) throw;
    succeeded = false;
  }
  if (plan.items != nullptr) {
    if (state_.options.observer != nullptr) traceItems(plan, source, *items);
    keep(plan.keptItems, source, std::move(items));
  }
  if (plan.key != nullptr) keep(plan.keptKeys, source, std::move(keys));
  state_.effects.noteExpansion(plan, source, succeeded && plan.expansionLasts);
}

Local Expansions::keysOf(Machine& machine, const EffectPlan& plan, Ref source, Slot items) const {
  const bool areStrings = plan.keyKind == TypeKind::String;
  const Slot first = plan.effect->survives ? state_.world.ownerOf(source) : source;
  Local keys;
  const auto add = [&](Slot key) {
    const Local held(areStrings ? key : 0);
    pushItem(*keys, key, areStrings);
  };
  if (plan.items == nullptr) add(machine.call(*plan.key, {first}));
  for (const Slot item : itemsOf(items)) add(machine.call(*plan.key, {first, item}, plan.itemsAreCells));
  return keys;
}

void Expansions::traceItems(const EffectPlan& plan, Ref source, Slot items) const {
  const Slot before = state_.world.at(plan.keptItems, source);
  const TypeId list = plan.items->source->result;
  if (!equalValues(state_.program, list, before, items)) {
    state_.options.observer->effectItemsChanged(source, *plan.effect, plan.itemType, itemsOf(items));
  }
}

void Expansions::keep(ColumnId column, Ref source, Local list) {
  state_.world.retire(std::exchange(state_.world.at(column, source), freeze(list.take())));
}

}  // namespace pbml::vm
