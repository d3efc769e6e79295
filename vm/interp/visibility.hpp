#pragma once

#include "vm/interp/machine.hpp"

namespace pbml::vm {

// What a player may know. These may run code, through `Machine::call`.

bool sees(Machine& machine, Ref player, Ref object);
/// By class, and then by id. Each has a whole budget of steps.
std::vector<Ref> objectsInSight(Machine& machine, Ref player);
/// Of an object that the player sees.
bool seesField(Machine& machine, Ref player, Ref object, FieldId field);

bool seesMethod(Machine& machine, Ref player, Ref object, const Method& method);
/// Null if the player sees the object's class.
const Mask* maskOf(Machine& machine, Ref player, Ref object);

}  // namespace pbml::vm
