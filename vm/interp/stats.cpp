#include "vm/interp/stats.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

#include <span>
#include "vm/interp/reaching_effects.hpp"
#include "vm/interp/stat_reading.hpp"
#include "vm/value/compare.hpp"
#include "vm/value/map.hpp"
#include "vm/world/text.hpp"

namespace pbml::vm {
namespace {

using Effects = std::span<ReachingEffect>;

const Type& typeOfStat(const Machine& machine, ColumnId column) {
  return machine.state.program.types[machine.linked.layout.columns()[column].type];
}

StatAddress addressOf(const Machine& machine, ColumnId column, Ref object, std::optional<Slot> key) {
  return {column, machine.statReads.layerLimit, object, key, key && typeOfStat(machine, column).key == kStringType};
}

/// Calls `visit` with each run of neighbours that `alike` puts together.
template <typename Alike, typename Visit>
void forEachRun(Effects effects, Alike alike, Visit visit) {
  for (auto first = effects.begin(); first != effects.end();) {
    const auto last = std::find_if_not(first, effects.end(), [&](const auto& other) { return alike(*first, other); });
    visit(Effects(std::exchange(first, last), last));
  }
}

/// Calls `apply` with the sum of each layer that has an active effect, lowest first.
template <typename Apply>
void forEachLayer(StatReading& reading, Effects effects, Apply apply) {
  const auto isLower = [](const ReachingEffect& a, const ReachingEffect& b) {
    return a.plan->layerRank < b.plan->layerRank;
  };
  if (!std::is_sorted(effects.begin(), effects.end(), isLower))
    std::stable_sort(effects.begin(), effects.end(), isLower);
  forEachRun(effects, std::not_fn(isLower), [&](Effects layer) {
    LayerSum sum(reading);
    bool anyActive = false;
    for (const ReachingEffect& effect : layer) {
      if (!reading.holds(effect)) continue;
      anyActive = true;
      sum.add(effect);
    }
    if (anyActive) apply(sum);
  });
}

/// Says whether any of the effects was active.
bool applyLayers(StatReading& reading, Effects effects, Slot& value) {
  bool anyActive = false;
  forEachLayer(reading, effects, [&](const LayerSum& sum) {
    anyActive = true;
    value = sum.applyTo(value);
  });
  return anyActive;
}

Slot modifiedString(StatReading& reading, Effects effects, Slot stored) {
  Local value(retain(stored));
  forEachLayer(reading, effects, [&](const LayerSum& sum) { value = Local(reading.amount(sum.newest())); });
  return value.take();
}

Slot storedValue(Slot map, Slot key) {
  const auto* entry = findEntry(map, key);
  return entry == nullptr ? 0 : entry->value;
}

Slot modifiedMap(StatReading& reading, Effects effects, TypeId type, Slot stored) {
  const Program& program = reading.machine().state.program;
  Local map(retain(stored));
  withOrdering(program, program.types[type].key, [&](auto less) {
    const auto hasLowerKey = [&](const ReachingEffect& a, const ReachingEffect& b) { return less(a.key, b.key); };
    std::stable_sort(effects.begin(), effects.end(), hasLowerKey);
    forEachRun(effects, std::not_fn(hasLowerKey), [&](Effects onKey) {
      const Slot key = onKey.front().key;
      Slot value = storedValue(stored, key);
      if (applyLayers(reading, onKey, value)) putEntry(*map, MapShape::of(program, type), key, value);
    });
  });
  return map.take();
}

/// The way for any stat and any effects.
[[gnu::noinline]] Slot readAnyStat(Machine& machine, const StatAddress& address) {
  const TypeId type = machine.linked.layout.columns()[address.column].type;
  Slot value = machine.world.at(address.column, address.object);
  StatReading reading(machine, address);
  ReachingEffects effects(reading);
  if (address.key) {
    value = storedValue(value, *address.key);
  } else if (type == kStringType) {
    return reading.finish(modifiedString(reading, effects.all(), value), true);
  } else if (machine.state.program.types[type].kind == TypeKind::Map) {
    return reading.finish(modifiedMap(reading, effects.all(), type, value), true);
  }
  applyLayers(reading, effects.all(), value);
  return reading.finish(value, false);
}

/// The way for most stats, which need no list of their effects: see `ColumnPlan::hasOnlyPlainEffects`.
[[gnu::noinline]] Slot readPlainStat(Machine& machine, const StatAddress& address) {
  StatReading reading(machine, address);
  LayerSum sum(reading);
  machine.state.effects.forEachReaching(address.column, address.object, [&](const EffectPlan& plan, Slot source) {
    if (plan.fixedAddition && plan.condition == nullptr) return sum.addPlain(*plan.fixedAddition);
    if (const ReachingEffect effect{&plan, source}; reading.holds(effect)) sum.add(effect);
  });
  return reading.finish(sum.applyTo(machine.world.at(address.column, address.object)), false);
}

/// The way for the commonest of those: see `ColumnPlan::fixedAdditions`.
Slot readSumOfAdditions(Machine& machine, ColumnId column, Ref object) {
  const World& world = machine.world;
  const ColumnPlan& stat = machine.linked.columns[column];
  const auto valueOf = [columns = machine.columns](ColumnId id, Ref of) { return columns[id][rowOf(of)]; };
  Wide sum = valueOf(column, object);
  const auto add = [&](const EffectPlan& plan, Slot source) {
    if (plan.condition == nullptr || machine.call(*plan.condition, {source, object}) != 0) sum += *plan.fixedAddition;
  };
  for (const EffectPlan* plan : stat.localEffects) {
    if (world.isLive(object) && (plan->state == kNone || valueOf(plan->state, object) != 0)) add(*plan, object);
  }
  const auto addListed = [&](ColumnId list, Ref anchor) { EffectIndex::forEachListed(valueOf(list, anchor), add); };
  const FixedAdditions& plan = *stat.fixedAdditions;
  for (Ref anchor = plan.ofAncestors.empty() ? kNull : object; anchor != kNull;) {
    const ClassId type = world.classOf(anchor);
    for (const ColumnId* lists : plan.ofAncestors) {
      if (lists[type] != kNone) addListed(lists[type], anchor);
    }
    anchor = valueOf(machine.linked.parentColumns[type], anchor);
  }
  for (const ColumnId list : plan.ofWorld) addListed(list, machine.linked.layout.worldRef());
  for (const ColumnId list : plan.ofTarget) addListed(list, object);
  for (const ColumnId list : plan.ofOwner) {
    if (const Ref owner = world.ownerOf(object); owner != kNull) addListed(list, owner);
  }
  return fitsInt(sum) ? static_cast<Slot>(sum) : StatReading(machine, {column, kAllLayers, object}).checked(sum);
}

FeltEffect describeEffect(StatReading& reading, const ReachingEffect& effect) {
  const GameState& state = reading.machine().state;
  const EffectPlan& plan = *effect.plan;
  const Type& stat = typeOfStat(reading.machine(), reading.address().column);
  const auto textOf = [&](TypeId type, Slot value) {
    return valueText(state.program, state.linked.layout, type, value);
  };
  FeltEffect felt{.effect = plan.effect,
                  .source = effect.source < 0 ? kNull : effect.source,
                  .sourceId = state.effects.sourceId(effect.source),
                  .moment = plan.moment == kNone ? 0 : state.effects.moment(plan, effect.source),
                  .layer = plan.layer,
                  .position = effect.position,
                  .active = reading.holds(effect)};
  if (plan.key != nullptr) felt.key = textOf(stat.key, effect.key);
  if (plan.items != nullptr) felt.item = effectItemText(state.world, plan.itemType, effect.item);
  if (!felt.active) return felt;
  const TypeId type = plan.amount->source->result;
  const Slot amount = type == kIntType ? reading.checked(reading.signedAmount(effect)) : reading.amount(effect);
  const Local held(type == kStringType ? amount : 0);
  felt.amount = type == kIntType || type == kBooleanType ? amount : 0;
  felt.amountText = textOf(type, amount);
  return felt;
}

}  // namespace

Slot readField(Machine& machine, ColumnId column, Ref object) {
  const ColumnInfo& info = machine.linked.layout.columns()[column];
  if (info.field == kOwnerField) return machine.world.ownerOf(object);
  if (!machine.linked.columns[column].feelsEffects()) return machine.world.at(column, object);
  const Slot value = readStat(machine, column, object);
  if (info.onHeap) machine.world.retire(freeze(value));
  return value;
}

Slot readStat(Machine& machine, ColumnId column, Ref object) {
  if (machine.linked.columns[column].fixedAdditions && machine.statReads.layerLimit == kAllLayers)
    return readSumOfAdditions(machine, column, object);
  const StatAddress address{column, machine.statReads.layerLimit, object};
  if (const std::optional<Slot> known = machine.statReads.recall(address)) return *known;
  const bool isPlain = machine.linked.columns[column].hasOnlyPlainEffects && address.layerLimit == kAllLayers;
  return isPlain ? readPlainStat(machine, address) : readAnyStat(machine, address);
}

Slot readStatValue(Machine& machine, ColumnId column, Ref object, Slot key) {
  const StatAddress address = addressOf(machine, column, object, key);
  if (const std::optional<Slot> known = machine.statReads.recall(address)) return *known;
  return readAnyStat(machine, address);
}

void listEffects(Machine& machine, ColumnId column, Ref object, std::optional<Slot> key,
                 std::vector<FeltEffect>& found) {
  if (!machine.linked.columns[column].feelsEffects()) return;
  StatReading reading(machine, addressOf(machine, column, object, key));
  ReachingEffects effects(reading);
  for (const ReachingEffect& effect : effects.all()) found.push_back(describeEffect(reading, effect));
}

void sortEffects(std::vector<FeltEffect>& effects) {
  std::sort(effects.begin(), effects.end(), [](const FeltEffect& a, const FeltEffect& b) {
    return std::tie(a.sourceId, a.effect, a.position) < std::tie(b.sourceId, b.effect, b.position);
  });
}

}  // namespace pbml::vm
