#pragma once

#include "vm/ir/code.hpp"
#include "vm/link/linked.hpp"

namespace pbml::vm {

/// Chooses the interpreter's ops for a function's IR, and makes the routine ready to run but for its direct calls.
void selectOps(Linked& linked, const ir::Code& code, Routine& routine);

}  // namespace pbml::vm
