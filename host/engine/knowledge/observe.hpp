#pragma once

#include <span>
#include <vector>

#include "host/engine/knowledge/shown.hpp"
#include "host/engine/state/state.hpp"
#include "vm/game.hpp"

namespace pbml::host {

// What a player knows of the game's objects is decided here alone. Reports, views and the names in orders are all made
// from these results, so they can give away no secret. Each throws `vm::Fault` if the rules fail meanwhile.

/// A player, and what they remember.
struct Knower {
  vm::Ref player = vm::kNull;
  std::span<const Recollection> memory = {};

  /// Null if they do not remember the object with that number.
  const Recollection* recollectionOf(int64_t id) const;
};

/// All that they see, are shown by a question, or remember.
Sight observe(vm::Game& game, const Knower& knower);

/// The same objects, with only what an order can name them by. `withOffered` is for an answer.
std::vector<Sighting> sightingsOf(vm::Game& game, const Knower& knower, bool withOffered);

/// What they will remember of an object that is before their eyes, or nothing if none of what they see of it is
/// remembered. It has its texts in `memory`.
std::optional<ShownObject> rememberedPartOf(vm::Game& game, const Knower& knower, vm::Ref object, ShownMemory& memory);

}  // namespace pbml::host
