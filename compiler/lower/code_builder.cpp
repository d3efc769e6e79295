#include "compiler/lower/code_builder.hpp"

namespace pbml::lower {

void CodeBuilder::emit(const Instruction& instruction) {
  if (!reachable_) return;
  code_.push_back(instruction);
  reachable_ = info(instruction.opcode).fallsThrough();
}

void CodeBuilder::jump(Opcode opcode, Label& label, Span span, uint32_t second) {
  if (reachable_ && label.target == kNone) label.waitingJumps.push_back(static_cast<uint32_t>(code_.size()));
  emit({opcode, label.target, second, span});
}

void CodeBuilder::place(Label& label) {
  label.target = static_cast<uint32_t>(code_.size());
  for (const uint32_t waiting : label.waitingJumps) code_[waiting].first = label.target;
  reachable_ = reachable_ || !label.waitingJumps.empty();
}

}  // namespace pbml::lower
