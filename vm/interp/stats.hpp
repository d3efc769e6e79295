#pragma once

#include <vector>

#include "vm/interp/machine.hpp"

namespace pbml::vm {

// These may run the code of effects, through `Machine::call`.

/// A field as code reads it: a stat as modified, `owner` as inherited.
Slot readField(Machine& machine, ColumnId column, Ref object);
Slot readStat(Machine& machine, ColumnId column, Ref object);
/// Adds the effects that reach a stat, active or not.
void listEffects(Machine& machine, ColumnId column, Ref object, std::vector<FeltEffect>& found);
/// By source id, then declaration.
void sortEffects(std::vector<FeltEffect>& effects);

}  // namespace pbml::vm
