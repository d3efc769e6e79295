#pragma once

#include <string>

#include "core/program/program.hpp"
#include "vm/schedule/profile.hpp"

namespace pbml::host {

/// A table of where the time went, the costliest first.
std::string profileAsText(const vm::Profile& profile, const Program& program);

}  // namespace pbml::host
