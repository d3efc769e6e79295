#pragma once

#include <fmt/format.h>

#include <span>
#include <vector>

#include "vm/interp/stat_reading.hpp"
#include "vm/world/effect_expansion.hpp"

namespace pbml::vm {

/// Gathers the effects that one read of a stat must consider: one for each item of a `for`, on the key that is read if
/// any, and in the layers that the reader can see. It asks none of their conditions.
class ReachingEffects {
 public:
  explicit ReachingEffects(StatReading& reading);

  /// In no particular order. Their items and keys last as long as this object.
  std::span<ReachingEffect> all() { return {found_.data(), found_.size()}; }

 private:
  void addListing(const KeyedListing& listing);
  void addEffect(const EffectPlan& plan, Slot source);
  Slot itemsOfEffect(const EffectPlan& plan, Slot source, bool isKept);
  void addIfOnKey(const ReachingEffect& effect);
  Slot hold(Local cell) { return *held_.emplace_back(std::move(cell)); }

  StatReading& reading_;
  const GameState& state_;
  fmt::basic_memory_buffer<ReachingEffect, 16> found_;
  std::vector<Local> held_;
};

}  // namespace pbml::vm
