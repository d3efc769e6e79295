#include <tuple>

#include <algorithm>
#include <set>
#include "vm/link/linked.hpp"
#include "vm/value/fault.hpp"

namespace pbml::vm {
namespace {

using ChannelIds = std::map<std::tuple<MemberRefId, RangeKind, ObjectTypeId>, uint32_t>;

ObjectTypeId anchorType(const Program& program, const Effect& effect) {
  switch (effect.range.kind) {
    case RangeKind::Enclosing: return effect.range.type;
    case RangeKind::Player: return kPlayerClass;
    case RangeKind::World: return kWorldClass;
    default: return program.members[effect.stat].receiver;
  }
}

uint32_t channelFor(Linked& linked, ChannelIds& ids, const Effect& effect) {
  const auto next = static_cast<uint32_t>(linked.channels.size());
  const auto [found, isNew] = ids.try_emplace({effect.stat, effect.range.kind, effect.range.type}, next);
  if (!isNew) return found->second;
  const std::vector<ColumnId> none(linked.classes.size(), kNone);
  Channel channel{effect.range, effect.stat, none, none, {}};
  for (const ClassId type : linked.program.objectTypes[anchorType(linked.program, effect)].classes) {
    channel.lists[type] = linked.layout.addColumn(type, true);
    if (effect.key != kNone) channel.byKey[type] = linked.layout.addColumn(type, true);
    linked.classes[type].anchorLists.push_back(channel.lists[type]);
  }
  linked.channels.push_back(std::move(channel));
  return next;
}

void planExpansion(Linked& linked, EffectPlan& plan) {
  const Program& program = linked.program;
  const Effect& effect = *plan.effect;
  if (effect.key != kNone) {
    plan.key = &linked.routines[effect.key];
    plan.keyKind = program.types[program.functions[effect.key].result].kind;
    plan.keptKeys = linked.layout.addColumn(plan.source, true);
  }
  if (effect.items != kNone) {
    plan.items = &linked.routines[effect.items];
    plan.itemType = program.types[program.functions[effect.items].result].element;
    plan.itemsAreCells = program.types[plan.itemType].onHeap();
    plan.keptItems = linked.layout.addColumn(plan.source, true);
  }
  if (effect.survivingItems != kNone) {
    plan.survivingItems = linked.layout[kWorldClass].column(effect.survivingItems);
    linked.effectsWithSurvivingItems.push_back(&plan);
  }
  plan.isExpanded = linked.layout.addColumn(plan.source);
  plan.expansion = static_cast<uint32_t>(linked.conditions.size());
  linked.conditions.push_back({.type = plan.source, .state = effect.state, .expands = &plan});
  linked.classes[plan.source].scope(effect.state).listed = true;
}

void findPlainStats(Linked& linked) {
  for (ColumnId column = 0; column < linked.columns.size(); ++column)
    linked.columns[column].hasOnlyPlainEffects = !linked.layout.columns()[column].onHeap;
  for (const EffectPlan& plan : linked.effects) {
    if (plan.effect->layer == kNone && plan.items == nullptr) continue;
    linked.forEachColumn(plan.effect->stat,
                         [&](ColumnId column) { linked.columns[column].hasOnlyPlainEffects = false; });
  }
}

void planEffect(Linked& linked, ChannelIds& channelIds, ClassId type, uint32_t index) {
  const Effect& effect = linked.program.classes[type].effects[index];
  ScopePlan& scope = linked.classes[type].scope(effect.state);
  EffectPlan& plan = linked.effects.emplace_back(
      EffectPlan{static_cast<uint32_t>(linked.effects.size()), &effect, type, index, &linked.routines[effect.amount]});
  if (effect.condition != kNone) plan.condition = &linked.routines[effect.condition];
  plan.state = scope.column;
  if (effect.op == EffectOp::Assign) {
    if (scope.moment == kNone) scope.moment = linked.layout.addColumn(type);
    plan.moment = scope.moment;
  }
  scope.effects.push_back(&plan);
  if (effect.key != kNone || effect.items != kNone) planExpansion(linked, plan);
  // An effect on a key is listed even at its own source, where it can be found by that key.
  if (effect.range.kind == RangeKind::Local && effect.key == kNone) return;
  plan.channel = channelFor(linked, channelIds, effect);
  plan.anchor = linked.layout.addColumn(type);
  plan.position = linked.layout.addColumn(type);
  linked.channels[plan.channel].effects.push_back(&plan);
}

}  // namespace

void planEffects(Linked& linked) {
  const Program& program = linked.program;
  ChannelIds channelIds;
  linked.firstExpansion = static_cast<uint32_t>(linked.conditions.size());
  for (ClassId type = 0; type < program.classes.size(); ++type) {
    for (uint32_t index = 0; index < program.classes[type].effects.size(); ++index) {
      planEffect(linked, channelIds, type, index);
    }
  }

  // The layout is now whole.
  linked.columns.resize(linked.layout.columns().size());
  for (const Channel& channel : linked.channels) {
    linked.forEachColumn(channel.stat, [&](ColumnId column) { linked.columns[column].channels.push_back(&channel); });
  }
  for (const EffectPlan& plan : linked.effects) {
    const Effect& effect = *plan.effect;
    if (effect.range.kind == RangeKind::To) {
      linked.columns[linked.layout[plan.source].column(effect.toField)].aims.push_back(&plan);
    }
    if (plan.channel == kNone && program.isA(plan.source, program.members[effect.stat].receiver)) {
      linked.columns[linked.members[effect.stat].columnOf(plan.source)].localEffects.push_back(&plan);
    }
  }
  findPlainStats(linked);
}

void rankLayers(Linked& linked) {
  std::set<int64_t> layers;
  for (EffectPlan& plan : linked.effects) {
    if (plan.effect->layer != kNone) plan.layer = linked.constants[plan.effect->layer];
    if (plan.effect->layer != kNone && plan.layer == 0) {
      throw Fault({Code::TypeMismatch,
                   plan.effect->span,
                   "this effect's `layer` comes to 0, that of effects without one",
                   {},
                   Fix{"leave it out, or choose a layer below or above them, such as -1 or 1"}});
    }
    layers.insert(plan.layer);
  }
  const std::vector<int64_t> ascending(layers.begin(), layers.end());
  for (EffectPlan& plan : linked.effects) {
    plan.layerRank = static_cast<uint32_t>(std::ranges::lower_bound(ascending, plan.layer) - ascending.begin());
    if (plan.layer != 0) plan.readsLayersBelow = plan.layerRank;
  }
}

}  // namespace pbml::vm
