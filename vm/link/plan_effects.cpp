#include <tuple>

#include "vm/link/linked.hpp"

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
  Channel channel{effect.range, effect.stat, std::vector<ColumnId>(linked.classes.size(), kNone), {}};
  for (const ClassId type : linked.program.objectTypes[anchorType(linked.program, effect)].classes) {
    channel.lists[type] = linked.layout.addColumn(type, true);
    linked.classes[type].anchorLists.push_back(channel.lists[type]);
  }
  linked.channels.push_back(std::move(channel));
  return next;
}

void planEffect(Linked& linked, ChannelIds& channelIds, ClassId type, uint32_t index) {
  const Effect& effect = linked.program.classes[type].effects[index];
  ScopePlan& scope = linked.classes[type].scope(effect.state);
  EffectPlan& plan = linked.effects.emplace_back(EffectPlan{&effect, type, index, &linked.routines[effect.amount]});
  if (effect.condition != kNone) plan.condition = &linked.routines[effect.condition];
  plan.state = scope.column;
  if (effect.op == EffectOp::Assign) {
    if (scope.moment == kNone) scope.moment = linked.layout.addColumn(type);
    plan.moment = scope.moment;
  }
  scope.effects.push_back(&plan);
  if (effect.range.kind == RangeKind::Local) return;
  plan.channel = channelFor(linked, channelIds, effect);
  plan.anchor = linked.layout.addColumn(type);
  plan.position = linked.layout.addColumn(type);
  linked.channels[plan.channel].effects.push_back(&plan);
}

}  // namespace

void planEffects(Linked& linked) {
  const Program& program = linked.program;
  ChannelIds channelIds;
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
    if (effect.range.kind == RangeKind::Local && program.isA(plan.source, program.members[effect.stat].receiver)) {
      linked.columns[linked.members[effect.stat].columnOf(plan.source)].localEffects.push_back(&plan);
    }
  }
}

}  // namespace pbml::vm
