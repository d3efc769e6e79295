#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "core/program/code.hpp"

namespace pbml::lower {

/// A place in the code that jumps can name before it is known.
struct Label {
  uint32_t target = kNone;
  std::vector<uint32_t> waitingJumps;
};

/// Collects the instructions of one function, and drops those that nothing can reach.
class CodeBuilder {
 public:
  void emit(const Instruction& instruction);
  /// Emits an instruction whose first operand is a target.
  void jump(Opcode opcode, Label& label, Span span, uint32_t second = 0);
  void place(Label& label);

  std::vector<Instruction> finish() && { return std::move(code_); }

 private:
  std::vector<Instruction> code_;
  bool reachable_ = true;
};

}  // namespace pbml::lower
