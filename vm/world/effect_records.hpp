#pragma once

#include <vector>

#include <optional>
#include <string>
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
  int64_t layer = 0;
  /// Where its item stands in the list of its `for`.
  int64_t position = 0;
  /// Whether its condition holds. Only then is the amount known, negated for `-=`.
  bool active = false;
  /// 0 for a value that is no int or boolean.
  int64_t amount = 0;
  // These are as `print` shows them.
  std::string amountText = {};
  std::optional<std::string> key = {};
  std::optional<std::string> item = {};
};

}  // namespace pbml::vm
