#pragma once

#include <string>

#include "core/program/operand_text.hpp"
#include "core/program/program.hpp"

namespace pbml {

/// Every function of a program, one instruction a line, with its source line and what its operands mean.
std::string listProgram(const Program& program);

}  // namespace pbml
