#pragma once

#include "vm/ir/code.hpp"

namespace pbml::vm::ir {

/// Turns verified bytecode into IR, with a temporary for each value that it pushes. It leaves out what no path reaches.
/// Constants have their ids, but not yet their values.
Code build(const Program& program, const Function& function);

}  // namespace pbml::vm::ir
