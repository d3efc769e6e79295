#pragma once

#include <string>

#include "core/program/program.hpp"
#include "host/engine/state/stage_clock.hpp"
#include "vm/schedule/profile.hpp"

namespace pbml::host {

/// A table of where the time went, the costliest first.
std::string profileAsText(const vm::Profile& profile, const Program& program);

std::string stagesAsText(const StageClock::Times& times);

}  // namespace pbml::host
