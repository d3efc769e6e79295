#pragma once

#include <string>

#include "vm/ir/code.hpp"

namespace pbml::vm::ir {

/// Lists a function's blocks, as `pbmlc disasm --ir` does.
std::string print(const Code& code);

}  // namespace pbml::vm::ir
