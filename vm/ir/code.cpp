#include "vm/ir/code.hpp"

#include <array>

namespace pbml::vm::ir {

namespace {

constexpr std::array kOperations = {
#define PBML_OPCODE(name, first, second, inputs, ...) \
  OperationInfo{#name, OperandKind::first, OperandKind::second, Signature(inputs)},
#include "core/program/opcodes.def"
#undef PBML_OPCODE
#define PBML_OPERATION(name, first, second, inputs) \
  OperationInfo{#name, OperandKind::first, OperandKind::second, Signature(inputs)},
#include "vm/ir/operations.def"
#undef PBML_OPERATION
};

}  // namespace

const OperationInfo& info(Operation operation) { return kOperations.at(static_cast<size_t>(operation)); }

bool Block::fallsThrough() const {
  if (instructions.empty()) return true;
  const auto row = static_cast<size_t>(instructions.back().operation);
  return row < kOpcodes.size() ? kOpcodes.at(row).fallsThrough() : !instructions.back().is(Operation::JumpBack);
}

std::vector<std::vector<BlockId>> Code::predecessors() const {
  std::vector<std::vector<BlockId>> all(blocks.size());
  for (BlockId block = 0; block < blocks.size(); ++block) {
    forEachSuccessor(block, [&](BlockId successor) { all[successor].push_back(block); });
  }
  return all;
}

std::vector<SlotId> loopVariablesOf(const Instruction& instruction) {
  switch (instruction.operation) {
    case Operation::ListEnter:
    case Operation::ListNext: return {instruction.changed + 2};
    case Operation::MapEnter:
    case Operation::MapNext: return {instruction.changed + 2, instruction.changed + 3};
    default: return {};
  }
}

}  // namespace pbml::vm::ir
