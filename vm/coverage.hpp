#pragma once

#include <cstdint>
#include <vector>

#include "core/program/program.hpp"

namespace pbml::vm {

/// Which parts of the rules some games have reached. Each entry is 0 or 1.
struct Coverage {
  explicit Coverage(const Program& program) : functions(program.functions.size()) {
    for (const Class& type : program.classes) states.emplace_back(type.states.size());
  }

  /// Commands that were accepted, and handlers, listeners and blocks that ran.
  std::vector<uint8_t> functions;
  /// By class.
  std::vector<std::vector<uint8_t>> states;
};

}  // namespace pbml::vm
