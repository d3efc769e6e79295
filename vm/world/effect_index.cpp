#include "vm/world/effect_index.hpp"

#include <algorithm>
#include <span>
#include <tuple>
#include "vm/value/map.hpp"
#include "vm/world/effect_expansion.hpp"

namespace pbml::vm {

Ref EffectIndex::anchorOf(const EffectPlan& plan, Ref source) const {
  if (!world_.isLive(source) || (plan.state != kNone && world_.at(plan.state, source) == 0)) return kNull;
  const Effect& effect = *plan.effect;
  switch (effect.range.kind) {
    case RangeKind::Enclosing: return world_.enclosing(source, effect.range.type);
    case RangeKind::Player: return world_.ownerOf(source);
    case RangeKind::World: return world_.layout().worldRef();
    case RangeKind::Local:
    case RangeKind::To: break;
  }
  const Ref aim = effect.range.kind == RangeKind::To ? world_.stored(source, effect.toField) : source;
  return aim != kNull && linked_.channels[plan.channel].lists[world_.classOf(aim)] != kNone ? aim : kNull;
}

int64_t EffectIndex::list(const EffectPlan& plan, Slot source, Ref anchor) {
  const ColumnId column = linked_.channels[plan.channel].lists[world_.classOf(anchor)];
  Slot& listings = world_.at(column, anchor);
  pushRaw(listings, source);
  pushRaw(listings, std::bit_cast<Slot>(&plan));
  noteListChanged(plan, column, anchor);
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
  noteListChanged(plan, column, anchor);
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
    if (active && plan->expansion != kNone) triggers_.evaluateFor(plan->expansion, source);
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

bool EffectIndex::wouldSurvive(const EffectPlan& plan, Ref source) const {
  if (!plan.effect->survives || plan.effect->range.kind == RangeKind::Local) return false;
  // A state that is entered in the commit that destroys its object never begins.
  const ColumnId announced = linked_.classes[plan.source].scope(plan.effect->state).announced;
  return (announced == kNone || world_.at(announced, source) != 0) && anchorOf(plan, source) != kNull;
}

void EffectIndex::leaveSurvivors(Ref source) {
  for (const ScopePlan& scope : linked_.classes[world_.classOf(source)].scopes) {
    for (const EffectPlan* plan : scope.effects) {
      if (!wouldSurvive(*plan, source)) continue;
      addHomeless(*plan, {plan->source, plan->index, world_.idOf(source), world_.ownerOf(source),
                          anchorOf(*plan, source), plan->moment == kNone ? 0 : world_.at(plan->moment, source)});
    }
  }
}

void EffectIndex::anchorGoes(Ref anchor) {
  for (const ColumnId column : linked_.classes[world_.classOf(anchor)].anchorLists) {
    for (const Listing& listing : listingsOf(world_.at(column, anchor))) {
      if (listing.source > 0) continue;
      if (listing.plan()->survivingItems != kNone)
        endedItems_.emplace_back(listing.plan()->survivingItems, sourceId(listing.source));
      homeless_[static_cast<size_t>(~listing.source)].anchor = kNull;
      vacancies_.push(static_cast<uint32_t>(~listing.source));
      if (observer_ != nullptr) observer_->effectChanged(kNull, *listing.plan()->effect, anchor, false);
    }
  }
}

void EffectIndex::noteListChanged(const EffectPlan& plan, ColumnId column, Ref anchor) {
  triggers_.noteChange(column, anchor);
  if (plan.key != nullptr) unsorted_.emplace_back(plan.channel, anchor);
}

void EffectIndex::noteExpansion(const EffectPlan& plan, Ref source, bool isKept) {
  world_.at(plan.isExpanded, source) = static_cast<Slot>(isKept);
  if (plan.key == nullptr) return;
  if (const Ref anchor = world_.at(plan.anchor, source); anchor != kNull) unsorted_.emplace_back(plan.channel, anchor);
}

void EffectIndex::finishExpanding() {
  std::ranges::sort(unsorted_);
  unsorted_.erase(std::unique(unsorted_.begin(), unsorted_.end()), unsorted_.end());
  for (const auto& [channel, anchor] : unsorted_) {
    if (world_.stageOf(anchor) != Stage::Vacant) sortByKey(linked_.channels[channel], anchor);
  }
  unsorted_.clear();
  expansionsAreCurrent_ = true;
}

void EffectIndex::sortByKey(const Channel& channel, Ref anchor) {
  const ClassId type = world_.classOf(anchor);
  Slot& sorted = world_.at(channel.byKey[type], anchor);
  if (sizeOf(sorted) != 0) asCell(sorted)->size = 0;
  for (const Listing& listing : listingsOf(world_.at(channel.lists[type], anchor))) {
    const auto add = [&](Slot code, Slot position) {
      for (const Slot part : {code, position, listing.source, listing.planBits}) pushRaw(sorted, part);
    };
    const EffectPlan& plan = *listing.plan();
    if (!keepsExpansion(plan, listing.source)) {
      add(0, KeyedListing::kUnexpanded);
      continue;
    }
    for (Slot position = 0; const Slot key : itemsOf(world_.at(plan.keptKeys, listing.source)))
      add(codeOfKey(key, plan.keyKind == TypeKind::String), position++);
  }
  std::ranges::stable_sort(keyedListingsOf(sorted), {}, &KeyedListing::sortKey);
}

Slot EffectIndex::itemsOfHomeless(const EffectPlan& plan, Slot source) const {
  const MapEntry* kept = findEntry(world_.at(plan.survivingItems, world_.layout().worldRef()), sourceId(source));
  return kept == nullptr ? 0 : kept->value;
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
