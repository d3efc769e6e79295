#pragma once

#include <vector>

#include "core/program/classes.hpp"
#include "vm/value/slot.hpp"

namespace pbml::vm {

/// An effect that has survived its source.
struct HomelessEffect {
  ClassId sourceClass = kNone;
  /// Among that class's effects.
  uint32_t effect = 0;
  int64_t sourceId = 0;
  Ref owner = kNull;
  /// The object or player whose range it fills; `world` for range World.
  Ref anchor = kNull;
  int64_t moment = 0;
};

/// When an object with `=` effects became live, or entered a state that has some. Of such effects the newest wins.
struct Activation {
  Ref object = kNull;
  /// `kNone` for the class body.
  StateId state = kNone;
  int64_t moment = 0;
};

/// What cannot be worked out again from a game's objects. A missing activation counts as the oldest.
struct EffectRecords {
  int64_t latestMoment = 0;
  std::vector<Activation> activations;
  std::vector<HomelessEffect> homeless;
};

/// An effect as one object feels it.
struct FeltEffect {
  const Effect* effect = nullptr;
  /// Null if it is homeless.
  Ref source = kNull;
  int64_t sourceId = 0;
  int64_t moment = 0;
  /// Whether its condition holds. Only then is the amount known, negated for `-=`.
  bool active = false;
  int64_t amount = 0;
};

}  // namespace pbml::vm
