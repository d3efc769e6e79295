#pragma once

#include <optional>
#include <vector>

#include "vm/interp/machine.hpp"

namespace pbml::vm {

// These may run the code of effects, through `Machine::call`. A string or map that they give has a count of its own.

/// An attribute as code reads it. Here a cell is only borrowed, until the next commit. It is for the game's own thread.
Slot readField(Machine& machine, ColumnId column, Ref object);
/// A stat as its effects make it.
Slot readStat(Machine& machine, ColumnId column, Ref object);
/// One key of a stat that is a map. Effects on other keys are not asked.
Slot readStatValue(Machine& machine, ColumnId column, Ref object, Slot key);
/// Adds the effects that reach a stat, or one key of it, whether they are active or not.
void listEffects(Machine& machine, ColumnId column, Ref object, std::optional<Slot> key,
                 std::vector<FeltEffect>& found);
/// By source id, then declaration, then item.
void sortEffects(std::vector<FeltEffect>& effects);

}  // namespace pbml::vm
