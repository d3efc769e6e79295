#pragma once

#include <span>

#include "core/program/program.hpp"
#include "vm/value/cell.hpp"

namespace pbml::vm {

/// A struct's fields are followed by a flag for each, which says whether it is a cell. They are set only if
/// some field is one.
inline bool* cellFlagsOf(Cell* record) { return reinterpret_cast<bool*>(record->slots() + record->size); }

/// A new local struct, which retains the fields. Read them with `itemsOf`.
Slot makeStruct(const Program& program, const Struct& declaration, std::span<const Slot> fields);

}  // namespace pbml::vm
