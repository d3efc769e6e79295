#include "vm/world/effect_index.hpp"

#include <algorithm>
#include <tuple>

namespace pbml::vm {

Ref EffectIndex::anchorOf(const EffectPlan& plan, Ref source) const {
  if (!world_.isLive(source) || (plan.state != kNone && world_.at(plan.state, source) == 0)) return kNull;
  const Effect& effect = *plan.effect;
  switch (effect.range.kind) {
    case RangeKind::Enclosing: return world_.enclosing(source, effect.range.type);
    case RangeKind::Player: return world_.ownerOf(source);
    case RangeKind::World: return world_.layout().worldRef();
    case RangeKind::Local: return kNull;
    case RangeKind::To: break;
  }
  const Ref aim = world_.stored(source, effect.toField);
  return aim != kNull && linked_.channels[plan.channel].lists[world_.classOf(aim)] != kNone ? aim : kNull;
}

int64_t EffectIndex::list(const EffectPlan& plan, Slot source, Ref anchor) {
  const ColumnId column = linked_.channels[plan.channel].lists[world_.classOf(anchor)];
  Slot& listings = world_.at(column, anchor);
  pushRaw(listings, source);
  pushRaw(listings, std::bit_cast<Slot>(&plan));
  triggers_.noteChange(column, anchor);
  if (observer_ != nullptr) observer_->effectChanged(source < 0 ? kNull : source, *plan.effect, anchor, true);
  return sizeOf(listings) / 2 - 1;
}

void EffectIndex::unlist(const EffectPlan& plan, Ref source, Ref anchor) {
  const ColumnId column = linked_.channels[plan.channel].lists[world_.classOf(anchor)];
  const std::span<Listing> listings = listingsOf(world_.at(column, anchor));
  const int64_t position = world_.at(plan.position, source);
  const Listing last = listings.back();
  listings[static_cast<size_t>(position)] = last;
  if (last.source > 0) world_.at(last.plan()->position, last.source) = position;
  asCell(world_.at(column, anchor))->size -= 2;
  triggers_.noteChange(column, anchor);
  if (observer_ != nullptr) observer_->effectChanged(source, *plan.effect, anchor, false);
}

void EffectIndex::relist(const EffectPlan& plan, Ref source) {
  if (plan.channel == kNone) return;
  const Ref old = world_.at(plan.anchor, source);
  const Ref anchor = anchorOf(plan, source);
  if (anchor == old) return;
  if (old != kNull) unlist(plan, source, old);
  world_.at(plan.anchor, source) = anchor;
  if (anchor != kNull) world_.at(plan.position, source) = list(plan, source, anchor);
}

void EffectIndex::scopeChanged(Ref source, StateId state, bool active) {
  const ScopePlan& scope = linked_.classes[world_.classOf(source)].scope(state);
  if (active && scope.moment != kNone) {
    if (!std::exchange(momentIsUsed_, true)) ++latestMoment_;
    world_.at(scope.moment, source) = latestMoment_;
  }
  for (const EffectPlan* plan : scope.effects) {
    if (plan->channel == kNone && observer_ != nullptr) observer_->effectChanged(source, *plan->effect, source, active);
    relist(*plan, source);
  }
}

void EffectIndex::moved(Ref source) {
  for (const ScopePlan& scope : linked_.classes[world_.classOf(source)].scopes) {
    for (const EffectPlan* plan : scope.effects) relist(*plan, source);
  }
}

void EffectIndex::addHomeless(const EffectPlan& plan, const HomelessEffect& effect) {
  if (vacancies_.empty()) {
    vacancies_.push(static_cast<uint32_t>(homeless_.size()));
    homeless_.push({});
  }
  const uint32_t index = vacancies_.pop();
  homeless_[index] = effect;
  list(plan, ~Slot{index}, effect.anchor);
}

void EffectIndex::leaveSurvivors(Ref source) {
  for (const ScopePlan& scope : linked_.classes[world_.classOf(source)].scopes) {
    // A state that is entered in the commit that destroys its object never begins.
    if (scope.announced != kNone && world_.at(scope.announced, source) == 0) continue;
    for (const EffectPlan* plan : scope.effects) {
      const Ref anchor = plan->effect->survives ? anchorOf(*plan, source) : kNull;
      if (anchor == kNull) continue;
      addHomeless(*plan, {plan->source, plan->index, world_.idOf(source), world_.ownerOf(source), anchor,
                          plan->moment == kNone ? 0 : world_.at(plan->moment, source)});
    }
  }
}

void EffectIndex::anchorGoes(Ref anchor) {
  for (const ColumnId column : linked_.classes[world_.classOf(anchor)].anchorLists) {
    for (const Listing& listing : listingsOf(world_.at(column, anchor))) {
      if (listing.source > 0) continue;
      homeless_[static_cast<size_t>(~listing.source)].anchor = kNull;
      vacancies_.push(static_cast<uint32_t>(~listing.source));
      if (observer_ != nullptr) observer_->effectChanged(kNull, *listing.plan()->effect, anchor, false);
    }
  }
}

EffectRecords EffectIndex::save() const {
  EffectRecords records{latestMoment_, {}, {}};
  for (ClassId type = 0; type < linked_.classes.size(); ++type) {
    const std::vector<ScopePlan>& scopes = linked_.classes[type].scopes;
    for (uint32_t scope = 0; scope < scopes.size(); ++scope) {
      if (scopes[scope].moment == kNone) continue;
      const StateId state = scope - 1;
      for (const Ref object : world_.live(type)) {
        if (world_.inState(object, state)) {
          records.activations.push_back({object, state, world_.at(scopes[scope].moment, object)});
        }
      }
    }
  }
  std::copy_if(homeless_.begin(), homeless_.end(), std::back_inserter(records.homeless),
               [](const HomelessEffect& effect) { return effect.anchor != kNull; });
  std::sort(records.homeless.begin(), records.homeless.end(), [](const HomelessEffect& a, const HomelessEffect& b) {
    return std::tie(a.sourceId, a.effect) < std::tie(b.sourceId, b.effect);
  });
  return records;
}

void EffectIndex::restore(const EffectRecords& records) {
  latestMoment_ = records.latestMoment;
  for (ClassId type = 0; type < linked_.classes.size(); ++type) {
    for (const ScopePlan& scope : linked_.classes[type].scopes) {
      if (scope.moment != kNone) std::fill_n(world_.columns()[scope.moment], world_.rowCount(type), 0);
    }
  }
  for (const Activation& activation : records.activations) {
    const ColumnId column = linked_.classes[world_.classOf(activation.object)].scope(activation.state).moment;
    if (column != kNone) world_.at(column, activation.object) = activation.moment;
  }
  for (const HomelessEffect& effect : records.homeless) {
    const Effect& declared = linked_.program.classes[effect.sourceClass].effects[effect.effect];
    for (const EffectPlan* plan : linked_.classes[effect.sourceClass].scope(declared.state).effects) {
      const bool fits = plan->effect == &declared && declared.survives && plan->channel != kNone &&
                        effect.anchor != kNull &&
                        linked_.channels[plan->channel].lists[world_.classOf(effect.anchor)] != kNone;
      if (fits) addHomeless(*plan, effect);
    }
  }
}

}  // namespace pbml::vm
