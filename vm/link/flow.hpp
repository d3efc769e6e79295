#pragma once

#include <vector>

#include "core/program/program.hpp"

namespace pbml::vm {

/// For each instruction, whether a jump can reach it.
std::vector<bool> jumpTargets(const Function& function);

/// Whether the instruction stores to the local or to a part of it.
bool changesLocal(const Program& program, const Instruction& instruction, uint32_t local);

/// Whether the local's present value is sure never to be used once instruction `at` is done. It looks only a little
/// way ahead, and in doubt says no.
bool isDeadAfter(const Program& program, const Function& function, size_t at, uint32_t local);

}  // namespace pbml::vm
