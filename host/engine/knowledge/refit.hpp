#pragma once

#include "core/program/program.hpp"
#include "host/engine/knowledge/shown.hpp"

namespace pbml::host {

/// Makes a remembered object fit rules that may have changed, by names and by `was`. It drops the members that they no
/// longer remember or that have another type, and gives false if nothing of its class is remembered now.
bool refit(ShownObject& object, const Program& program, ShownMemory& memory);

}  // namespace pbml::host
