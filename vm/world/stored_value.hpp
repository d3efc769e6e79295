#pragma once

#include "vm/value/view.hpp"
#include "vm/world/world.hpp"

namespace pbml::vm {

/// An attribute as it is stored, which is without effects and inherited owners. It is valid until the game next
/// changes.
inline ValueView storedValue(const World& world, Ref object, FieldId field) {
  return {world.program(), world.declarationOf(object).fields[field].type, world.stored(object, field)};
}

}  // namespace pbml::vm
