#pragma once

#include <string>

#include "core/program/program.hpp"

namespace pbml {

/// A constant as the source would write it. One that is computed goes by the name of its code.
std::string constantText(const Program& program, ConstantId id);

/// An operand of one of the function's instructions, as listings show it.
std::string operandText(const Program& program, const Function& function, OperandKind kind, uint32_t value);

}  // namespace pbml
