#include "vm/interp/stat_reading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "vm/world/text.hpp"

namespace pbml::vm {
namespace {

std::string describeStat(const GameState& state, const StatAddress& address) {
  std::string name = describe(state, {address.column, address.object});
  if (!address.key) return name;
  const Layout& layout = state.linked.layout;
  return name + pathText(state.program, layout, layout.columns()[address.column].type, {&*address.key, 1});
}

}  // namespace

Slot StatReading::prepare(const EffectPlan& plan, Slot source) {
  StatReads& reads = machine_.statReads;
  if (!ranCode_ && plan.readsStats) {
    // A cycle never ends, so looking for it now and then is enough, and keeps a long honest chain linear.
    constexpr size_t kStride = 64;
    const size_t depth = reads.inProgress().size();
    if (depth != 0 && (depth < kStride || depth % kStride == 0 || machine_.depthLeft == 0)) checkForCycle(plan);
    reads.begin(address_);
    ranCode_ = true;
  }
  if (plan.readsStats) reads.layerLimit = plan.readsLayersBelow;
  if (!plan.effect->survives) return source;
  return source < 0 ? machine_.state.effects.homeless(source).owner : machine_.world.ownerOf(source);
}

Slot StatReading::runTerm(const Routine& routine, const ReachingEffect& effect) {
  const Slot first = prepare(*effect.plan, effect.source);
  if (effect.plan->items == nullptr) return machine_.call(routine, {first, address_.object});
  return machine_.call(routine, {first, address_.object, effect.item}, effect.plan->itemsAreCells);
}

Local StatReading::items(const EffectPlan& plan, Ref source) {
  prepare(plan, source);
  return Local(machine_.call(*plan.items, {source}));
}

Slot StatReading::key(const ReachingEffect& effect) {
  const EffectPlan& plan = *effect.plan;
  if (plan.key->constantResult) return *plan.key->constantResult;
  const Slot first = prepare(plan, effect.source);
  if (plan.items == nullptr) return machine_.call(*plan.key, {first});
  return machine_.call(*plan.key, {first, effect.item}, plan.itemsAreCells);
}

void StatReading::throwTooLarge() const {
  throw Fault(Code::Overflow,
              fmt::format("the effects on `{}` make it too large for an int", describeStat(machine_.state, address_)));
}

void StatReading::checkForCycle(const EffectPlan& plan) const {
  constexpr size_t kLinksShown = 12;
  const std::vector<StatAddress>& stats = machine_.statReads.inProgress();
  size_t start = stats.size();
  while (start > 0 && stats[start - 1] != address_) --start;
  if (start == 0) return;
  const std::string name = describeStat(machine_.state, address_);
  std::string loop = name;
  for (size_t link = start; link < std::min(stats.size(), start + kLinksShown); ++link) {
    loop += " → " + describeStat(machine_.state, stats[link]);
  }
  if (stats.size() > start + kLinksShown) loop += " → …";
  throw Fault({Code::EffectCycle,
               plan.effect->span,
               fmt::format("`{}` needs its own value: {} → {}", name, loop, name),
               {},
               Fix{"read the stored value with `base(…)` somewhere in the loop, or give the effect a `layer`"}});
}

}  // namespace pbml::vm
