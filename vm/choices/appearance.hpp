#pragma once

#include <string>

#include "vm/interp/machine.hpp"

// How the values that a player chooses among look to them. These may run code, through `Machine::call`.

namespace pbml::vm {

/// Whether the player can tell two live objects apart by their ids alone.
bool lookAlike(Machine& machine, Ref player, Ref one, Ref other);

/// A number, boolean, enum, string or object as an order spells it.
std::string argumentText(const World& world, TypeId type, Slot value);
/// For a person: `bob's Lamplighter (52)`. An object must be live, and one that the player may name.
std::string labelOf(Machine& machine, Ref player, TypeId type, Slot value);

}  // namespace pbml::vm
