#pragma once

#include <optional>
#include <string>

#include "core/program/program.hpp"

namespace pbml {

/// Checks what the VM assumes of every function, and describes the first flaw that it finds. Operands must lie within
/// their tables, each instruction must find inputs of the kinds that its row names, paths that meet must agree about
/// the stack, only a loop may jump backward, and no path may run off the end.
///
/// This catches a fault in the compiler, or a file that was made by something else. It does not check the tables of
/// classes and types, so it does not make bytecode from a stranger safe to run.
std::optional<std::string> verifyCode(const Program& program);

}  // namespace pbml
