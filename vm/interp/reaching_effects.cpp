#include "vm/interp/reaching_effects.hpp"

namespace pbml::vm {

ReachingEffects::ReachingEffects(StatReading& reading) : reading_(reading), state_(reading.machine().state) {
  const StatAddress& address = reading.address();
  const EffectIndex& index = state_.effects;
  if (!address.key || !index.expansionsAreCurrent()) {
    index.forEachReaching(address.column, address.object,
                          [&](const EffectPlan& plan, Slot source) { addEffect(plan, source); });
    return;
  }
  const Slot code = codeOfKey(*address.key, address.keyIsString);
  index.forEachAnchor(address.column, address.object, [&](const Channel& channel, ClassId type, Ref anchor) {
    forEachListingOnKey(state_.world.at(channel.byKey[type], anchor), code,
                        [&](const KeyedListing& listing) { addListing(listing); });
  });
}

void ReachingEffects::addListing(const KeyedListing& listing) {
  const EffectPlan& plan = listing.plan();
  if (listing.position == KeyedListing::kUnexpanded) return addEffect(plan, listing.source);
  if (plan.layerRank >= reading_.address().layerLimit) return;
  const auto kept = [&](ColumnId column) {
    return itemsOf(state_.world.at(column, listing.source))[static_cast<size_t>(listing.position)];
  };
  addIfOnKey(
      {&plan, listing.source, plan.items == nullptr ? 0 : kept(plan.keptItems), listing.position, kept(plan.keptKeys)});
}

void ReachingEffects::addEffect(const EffectPlan& plan, Slot source) {
  if (plan.layerRank >= reading_.address().layerLimit) return;
  const bool isKept = state_.effects.expansionsAreCurrent() && state_.effects.keepsExpansion(plan, source);
  const Slot noItem = 0;
  const std::span<const Slot> items =
      plan.items == nullptr ? std::span(&noItem, 1) : itemsOf(itemsOfEffect(plan, source, isKept));
  for (size_t position = 0; position < items.size(); ++position) {
    ReachingEffect effect{&plan, source, items[position], static_cast<int64_t>(position)};
    if (plan.key == nullptr) {
      found_.push_back(effect);
      continue;
    }
    effect.key = isKept ? itemsOf(state_.world.at(plan.keptKeys, source))[position] : reading_.key(effect);
    if (!isKept && plan.keyKind == TypeKind::String) hold(Local(effect.key));
    addIfOnKey(effect);
  }
}

Slot ReachingEffects::itemsOfEffect(const EffectPlan& plan, Slot source, bool isKept) {
  if (isKept) return state_.world.at(plan.keptItems, source);
  return source < 0 ? state_.effects.itemsOfHomeless(plan, source) : hold(reading_.items(plan, source));
}

void ReachingEffects::addIfOnKey(const ReachingEffect& effect) {
  const StatAddress& address = reading_.address();
  if (effect.plan->keyKind == TypeKind::Object && effect.key == kNull) return;
  if (!address.key || (address.keyIsString ? asText(effect.key) == asText(*address.key) : effect.key == *address.key)) {
    found_.push_back(effect);
  }
}

}  // namespace pbml::vm
