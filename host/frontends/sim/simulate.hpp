#pragma once

#include <functional>
#include <string>
#include <vector>

#include "host/engine/rules/rules.hpp"
#include "host/frontends/sim/tally.hpp"
#include "vm/options.hpp"

namespace pbml::sim {

/// For `Plan::rules`.
std::string fingerprintOf(const Program& program);

/// Plays a shard's games on `options.jobs` threads, and gives a tally for each of its blocks. `played` is told, on any
/// thread, of each game.
std::vector<Tally> simulate(const host::Rules& rules, const Plan& plan, Shard shard, const vm::GameOptions& options,
                            const std::function<void()>& played);

}  // namespace pbml::sim
