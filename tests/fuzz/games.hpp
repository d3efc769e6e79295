#pragma once

#include <memory>
#include <string>

#include "compiler/input/world_files.hpp"
#include "host/engine/session/session.hpp"

namespace pbml::fuzz {

/// Of tests/fuzz/world.
WorldFiles sampleFiles();
const host::Rules& sampleRules();

/// Under these any turn ends quickly.
inline constexpr vm::Limits kLowLimits{.callDepth = 50, .rounds = 5, .waves = 10, .priorityOrders = 50, .steps = 500};

std::unique_ptr<host::Session> emptyGame(const host::Rules& rules);
/// With the players ann and bob.
std::unique_ptr<host::Session> startedGame(const host::Rules& rules);

std::string dumpOf(const host::Session& game);
/// Runs a turn and makes its reports. The game must then be the same when saved and restored. Throws `vm::Fault`.
void playOn(host::Session& game);

}  // namespace pbml::fuzz
