#pragma once

#include "vm/ir/code.hpp"
#include "vm/link/linked.hpp"

namespace pbml::vm {

/// Takes a function from bytecode to the IR that a back end is given. The constants that it uses must be computed.
ir::Code prepareCode(const Linked& linked, FunctionId function);

// The passes, in their order. `ir::placeCounts` comes before the last. All but the first are optional, and change no
// result, error or count of steps.

/// Gives constants their values, and decides how each attribute is read.
void resolveLayout(const Linked& linked, ir::Code& code);

/// Replaces general calls, stores and writes by the special cases that have quicker code.
void specialize(const Linked& linked, ir::Code& code);

/// Uses locals and constants where they are, not by way of temporaries, and computes what is constant.
void propagateAndFold(ir::Code& code);

/// Merges comparisons into branches and additions into maps, and drops the blocks that no path reaches.
void simplify(ir::Code& code);

/// Merges a read into the instruction that follows it, and a store to a local into the one before.
void fuseNeighbours(ir::Code& code);

}  // namespace pbml::vm
