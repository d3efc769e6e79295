#include "vm/rules/surviving_items.hpp"

#include <map>
#include <set>
#include <vector>

#include "vm/value/map.hpp"

namespace pbml::vm {
namespace {

constexpr MapShape kListsBySource{.stringKeys = false, .holdsCells = true};

void storeLists(GameState& state, ColumnId column, Local lists) {
  const Ref world = state.linked.layout.worldRef();
  state.world.retire(std::exchange(state.world.at(column, world), freeze(lists.take())));
  state.triggers.noteChange(column, world);
}

Local listOfDoomed(Machine& machine, const EffectPlan& plan, Ref source) {
  try {
    return machine.withCalls([&] {
      machine.statReads.layerLimit = plan.readsLayersBelow;
      Local items(machine.call(*plan.items, {source}));
      machine.statReads.layerLimit = kAllLayers;
      return items;
    });
  } catch (Fault& fault) {
    fault.diagnostic().notes.push_back({{}, "for " + machine.world.describe(source) + ", as it is destroyed"});
    throw;
  }
}

}  // namespace

void fixSurvivingItems(GameState& state, Machine& machine, const std::set<Ref>& doomed) {
  const World& world = state.world;
  std::map<ColumnId, Local> changed;
  for (const Ref source : doomed) {
    for (const EffectPlan* plan : state.linked.effectsWithSurvivingItems) {
      if (plan->source != world.classOf(source) || !state.effects.wouldSurvive(*plan, source)) continue;
      const Slot stored = world.at(plan->survivingItems, world.layout().worldRef());
      Local& lists = changed.try_emplace(plan->survivingItems, stored).first->second;
      putEntry(*lists, kListsBySource, world.idOf(source), *listOfDoomed(machine, *plan, source));
    }
  }
  for (auto& [column, lists] : changed) storeLists(state, column, std::move(lists));
}

void dropEndedItems(GameState& state) {
  std::map<ColumnId, Local> changed;
  for (const auto& [column, sourceId] : state.effects.takeEndedItems()) {
    const Slot stored = state.world.at(column, state.linked.layout.worldRef());
    eraseKey(*changed.try_emplace(column, stored).first->second, sourceId);
  }
  for (auto& [column, lists] : changed) storeLists(state, column, std::move(lists));
}

}  // namespace pbml::vm
