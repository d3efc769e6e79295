#pragma once

#include "host/engine/report/shown.hpp"
#include "vm/game.hpp"

namespace pbml::host {

/// Decides what a player knows of the game's objects. It is the only way from a game's values into a report, so
/// whatever is made from its result can give away no secret. Throws `vm::Fault` if the rules fail meanwhile.
Sight observe(vm::Game& game, vm::Ref player);

}  // namespace pbml::host
