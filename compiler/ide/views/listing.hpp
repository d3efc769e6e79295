#pragma once

#include <string>

#include "core/program/program.hpp"

namespace pbml {

/// Every function of a program, one instruction a line, with its source line and what its operands mean.
std::string listProgram(const Program& program);

/// A literal as source would have it, or else the name of the constant.
std::string constantText(const Program& program, ConstantId id);

}  // namespace pbml
