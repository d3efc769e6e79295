#pragma once

#include "host/engine/snapshot/losses.hpp"
#include "host/engine/snapshot/matching.hpp"
#include "host/engine/snapshot/object_index.hpp"
#include "host/engine/snapshot/records.hpp"
#include "vm/game.hpp"

namespace pbml::snapshot {

CheckpointRecord recordCheckpoint(const vm::Game& game);

/// Checks a record against the restored objects, and finds its names in their rules. Votes and activations whose
/// object, handler or state is gone are left out. Throws `BadState`.
vm::Checkpoint resolveCheckpoint(const CheckpointRecord& record, const vm::Game& game, const ObjectIndex& objects,
                                 const Matching& matching, Losses& losses);

/// Throws `BadState` unless the objects are a world and a player for each seat, with whatever else.
void checkSeats(const host::SessionState& state, const vm::World& world);

}  // namespace pbml::snapshot
