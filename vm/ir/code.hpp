#pragma once

#include <string_view>
#include <vector>

#include "core/program/program.hpp"
#include "core/program/stack_effect.hpp"
#include "vm/value/slot.hpp"

namespace pbml::vm::ir {

// The form of a function between bytecode and execution: basic blocks of instructions whose inputs and results are
// typed slots. The bytecode's locals keep their numbers. Every other slot is a temporary, which is used once on each
// path.

using SlotId = uint32_t;
using BlockId = uint32_t;

enum class Operation : uint8_t {
#define PBML_OPCODE(name, ...) name,
#include "core/program/opcodes.def"
#undef PBML_OPCODE
#define PBML_OPERATION(name, ...) name,
#include "vm/ir/operations.def"
#undef PBML_OPERATION
};

constexpr Operation operationOf(Opcode opcode) { return static_cast<Operation>(opcode); }

struct OperationInfo {
  std::string_view name;
  OperandKind first;
  OperandKind second;
  Signature inputs;
};

const OperationInfo& info(Operation operation);

/// How a slot keeps its cell alive.
enum class Holding : uint8_t {
  /// Its type lives in the slot itself.
  Plain,
  /// The world or the image holds the cell for longer than any code runs, and counting it does nothing.
  Frozen,
  /// Its lender holds the cell, or the value that it is a part of, and does not change meanwhile.
  Borrowed,
  Owned
};

struct SlotInfo {
  TypeId type = kNone;
  /// Its place in the frame. Temporaries that are never alive together share one, as the bytecode's stack did.
  uint32_t home = 0;
  /// Whether several paths give this temporary its value.
  bool isJoin = false;
  // The ownership pass sets these.
  Holding holding = Holding::Plain;
  SlotId lender = kNone;
};

/// Where an instruction finds an input. The last three are reads that have been fused into it, and can fail.
struct Input {
  enum class Kind : uint8_t { InSlot, Constant, Attribute, Item, Field };

  Kind kind = Kind::InSlot;
  TypeId type = kNone;
  /// The slot, or the one with the object, list or struct.
  SlotId slot = kNone;
  /// The column, the slot of the index, or the field. For a constant, its id, or `kNone` if it has been folded.
  uint32_t part = kNone;
  Slot bits = 0;
  Span span = {};

  static Input constant(TypeId type, Slot bits) { return {Kind::Constant, type, kNone, kNone, bits}; }
  bool isSlot() const { return kind == Kind::InSlot; }
  bool isConstant() const { return kind == Kind::Constant; }
  bool is(SlotId wanted) const { return isSlot() && slot == wanted; }
};

struct Instruction {
  Operation operation = Operation::Copy;
  SlotId result = kNone;
  std::vector<Input> inputs = {};
  /// These are ids in the program's tables, as in the bytecode.
  uint32_t first = 0;
  uint32_t second = 0;
  /// The local that it changes in place; for a loop's instructions, the first of the loop's locals.
  SlotId changed = kNone;
  BlockId target = kNone;
  Span span = {};
  /// No temporary that is alive around it has this home or a higher one.
  uint32_t firstFreeHome = 0;
  /// Whether an observer is to hear of this read.
  bool isObserved = false;
  /// Whether it may run a test's game, which can destroy any object.
  bool drivesGame = false;

  bool is(Operation wanted) const { return operation == wanted; }
};

/// Only its last instruction may have a target. Unless that always leaves, the next block follows.
struct Block {
  std::vector<Instruction> instructions;

  bool fallsThrough() const;
  BlockId target() const { return instructions.empty() ? kNone : instructions.back().target; }
};

struct Code {
  const Program* program = nullptr;
  const Function* source = nullptr;
  std::vector<SlotInfo> slots;
  std::vector<Block> blocks;

  bool isTemporary(SlotId slot) const { return slot >= source->locals.size(); }
  bool isCell(SlotId slot) const { return program->types[slots[slot].type].onHeap(); }
  Input inputOf(SlotId slot) const { return {Input::Kind::InSlot, slots[slot].type, slot}; }

  SlotId addTemporary(TypeId type, uint32_t home) {
    slots.push_back({type, home});
    return static_cast<SlotId>(slots.size() - 1);
  }

  template <typename Visit>
  void forEachSuccessor(BlockId block, Visit visit) const {
    if (blocks[block].fallsThrough()) visit(block + 1);
    if (blocks[block].target() != kNone) visit(blocks[block].target());
  }

  std::vector<std::vector<BlockId>> predecessors() const;
};

/// The locals that a loop's instruction gives values, besides those that only it reads.
std::vector<SlotId> loopVariablesOf(const Instruction& instruction);

/// Calls `visit` with each slot whose value the instruction needs.
template <typename Visit>
void forEachUse(const Instruction& instruction, Visit visit) {
  for (const Input& input : instruction.inputs) {
    if (!input.isConstant()) visit(input.slot);
    if (input.kind == Input::Kind::Item) visit(input.part);
  }
  if (instruction.changed != kNone) visit(instruction.changed);
}

}  // namespace pbml::vm::ir
