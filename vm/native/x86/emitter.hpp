#pragma once

#include <asmjit/x86.h>
#include <deque>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "vm/interp/machine.hpp"
#include "vm/ir/code.hpp"
#include "vm/native/compile.hpp"

namespace pbml::vm::native {

namespace x86 = asmjit::x86;
using asmjit::Label;

/// Stands in for `offsetof`, which takes only the plainest types.
int32_t offsetIn(const auto& whole, const auto& part) {
  return static_cast<int32_t>(reinterpret_cast<const char*>(&part) - reinterpret_cast<const char*>(&whole));
}

/// Turns a routine's IR into x86-64, with a virtual register for each slot.
///
/// Only the common case of an instruction is compiled. For a rare one, and for any that is not worth compiling, the
/// inputs are put in the frame and the interpreter runs that one op. A failure is left to the interpreter likewise. So
/// a slot is in the frame only when an op needs it there, except that one which holds a count always is, since a
/// failure releases it from there.
class Emitter {
 public:
  Emitter(x86::Compiler& compiler, const Machine& machine, OpCopies& copies)
      : cc_(compiler), linked_(machine.linked), program_(machine.linked.program), model_(machine), copies_(copies) {}

  /// Gives the function, or null if it is too large.
  asmjit::FuncNode* emit(const Job& job);

 private:
  using Operation = ir::Operation;
  using Instructions = std::span<const ir::Instruction>;
  struct Activation;

  /// An instruction where it is being compiled.
  struct Site {
    Activation* in = nullptr;
    const ir::Instruction* instruction = nullptr;
    const Op* op = nullptr;
  };

  /// The routine itself, or a call that is compiled in line.
  struct Activation {
    const Routine& routine;
    const ir::Code& code;
    /// Where its frame begins in the routine's own.
    uint32_t base = 0;
    int64_t depth = 0;
    /// Of a call.
    Site caller = {};
    std::vector<x86::Reg> registers = {};
    std::vector<Label> blocks = {};
    Label returned = {};
    /// Each of these ends it, and takes the op from `failedOp_`. They are made when first needed.
    Label failing = {};
    Label outOfSteps = {};
    Label unwinding = {};
    /// It has been unwound.
    Label failed = {};
    x86::Gp selfRow = {};
    /// If this is set, a call's result goes here and not to the caller's instruction.
    x86::Gp result = {};
  };

  // emit_routine.cpp
  const ir::Code& codeOf(const Routine& routine);
  Activation& activate(const Routine& routine, uint32_t base, Site caller);
  void emitEntry(Activation& root, const Op* jump);
  void emitHandlerLoop(Activation& root, const x86::Gp& runs);
  void emitBody(Activation& activation, ir::BlockId start);
  void loadForLoop(Activation& activation, ir::BlockId head, ir::BlockId last);
  void emitExits(Activation& activation);
  /// Gives how many of the instructions it has compiled.
  size_t emitNext(Instructions instructions);
  void emitInstruction();

  // emit_slots.cpp
  const ir::Instruction& now() const { return *site_.instruction; }
  const ir::Input& input(size_t index) const { return now().inputs[index]; }
  const x86::Reg& registerOf(Activation& activation, ir::SlotId slot);
  x86::Mem homeOf(const Activation& activation, ir::SlotId slot) const;
  x86::Gp frameOf(const Activation& activation, uint32_t offset = 0);
  x86::Gp constant(Slot bits);
  x86::Gp address(const void* pointer) { return constant(std::bit_cast<Slot>(pointer)); }
  x86::Gp copyOf(const x86::Gp& value);
  /// These must not be changed.
  x86::Gp slot(ir::SlotId id);
  x86::Gp integer(const ir::Input& value);
  x86::Xmm real(const ir::Input& value);
  /// A register, or an immediate of 32 bits.
  asmjit::Operand integerOperand(const ir::Input& value);
  /// The memory that a fused read reads, once it is checked.
  x86::Mem locate(const ir::Input& read);
  x86::Gp rowOf(ir::SlotId object);
  x86::Mem cellOf(ColumnId column, const x86::Gp& row);
  x86::Mem itemOf(ir::SlotId list, ir::SlotId index, const Label& otherwise);
  void move(const asmjit::Operand& to, const asmjit::Operand& from);
  void define(Activation& activation, ir::SlotId id, const asmjit::Operand& value);
  void define(ir::SlotId id, const asmjit::Operand& value) { define(*site_.in, id, value); }
  asmjit::Operand valueOf(const ir::Input& value);
  template <typename Member>
  x86::Mem inMachine(const Member& member) const {
    return x86::ptr(machine_, offsetIn(model_, member), sizeof(Member));  // NOLINT(bugprone-sizeof-expression)
  }

  // emit_fallbacks.cpp
  /// Compiles that later, out of the way, and gives its label.
  Label aside(std::function<void()> emit);
  static Label& orNew(Label& label, x86::Compiler& compiler);
  void spillInputs(const Site& site, Instructions skipResultsOf = {});
  /// Where the present instruction goes when it is sure to fail.
  Label failure();
  /// Where it goes to be interpreted, and then on to `done`.
  Label rareCase(const Label& done);
  void interpretOp();
  /// Spends a step on it.
  void jumpBack();
  /// Every parameter and the result are of 64 bits.
  static asmjit::FuncSignature signatureOf(size_t parameters);
  x86::Gp call(const asmjit::Operand& function, std::initializer_list<asmjit::Operand> arguments);
  template <typename Function>
  x86::Gp call(Function* function, std::initializer_list<asmjit::Operand> arguments) {
    return call(asmjit::imm(function), arguments);
  }

  // emit_arithmetic.cpp
  void emitIntOperator(asmjit::InstId instruction, bool mayOverflow);
  void emitShift(asmjit::InstId instruction);
  void emitDivision();
  x86::Gp quotientByConstant(const x86::Gp& dividend, int64_t divisor);
  void emitRemainderByConstant(const x86::Gp& dividend, int64_t divisor);
  void emitExtremum();
  void emitNegation();
  void emitIntToFloat();
  x86::CondCode compare(Operation comparison);
  x86::Gp truthOf(x86::CondCode condition);
  void emitCountIf();

  // emit_floats.cpp
  /// Gives how many of the instructions it has compiled, which may be none.
  size_t emitFloatRun(Instructions instructions);

  // emit_control.cpp
  Label target() const { return site_.in->blocks[now().target]; }
  void emitRangeNext();
  /// `slotsPerItem` is 1 for a list, and 2 for a map.
  void emitLoop(bool isEntry, int32_t firstItemOffset, int slotsPerItem);
  void emitReturn();
  void emitMethodCall();
  /// Spends a step on a call, or goes there if it cannot be made.
  void admitCall(const Label& refusal);
  void emitCall(const Routine& callee);
  /// Compiles the callee here, and comes back to the present instruction.
  void emitInLine(Activation& callee);
  bool hasRoomToInline() const;
  bool isWorthInlining(const Routine& callee) const;

  // emit_values.cpp
  void emitRetain();
  void emitRelease();
  void emitSize();
  void requireSoleHolder(const x86::Gp& cell, const Label& otherwise);
  void emitStore();

  // emit_maps.cpp
  /// Gives the key's entry. The map must not be the slot 0. Only a string can leave it undecided.
  x86::Gp probeForSameSlot(const x86::Gp& map, const x86::Gp& key, bool isString, const Label& missing,
                           const Label& undecided);
  void emitMapValue();
  void emitAddToMapValue();
  void emitMutator();

  // emit_stats.cpp
  struct StatSum;
  bool isWorthSumming(const ColumnPlan& stat) const;
  void emitLoadStat();
  void addEffect(const StatSum& sum, const EffectPlan& plan, const asmjit::Operand& source);
  void addListed(const StatSum& sum, const Channel& channel, const x86::Mem& list);
  void addLocalEffects(const StatSum& sum, const x86::Gp& row);
  void addThoseOfAncestors(const StatSum& sum);

  // emit_objects.cpp
  x86::Gp classOf(const x86::Gp& object);
  /// `columns` is by class, from `firstClass` on.
  x86::Mem cellByClass(const ColumnId* columns, ClassId firstClass, const x86::Gp& object, const x86::Gp& row);
  void emitLoadMember();
  void emitLoadOwner();
  void emitCast();
  void emitWriteToLane();
  void emitVote();

  x86::Compiler& cc_;
  const Linked& linked_;
  const Program& program_;
  const Machine& model_;
  OpCopies& copies_;
  std::map<FunctionId, ir::Code> codes_;
  std::deque<Activation> activations_;
  std::deque<std::function<void()>> asides_;
  bool isHandlerLoop_ = false;
  size_t instructionsEmitted_ = 0;

  x86::Gp frame_;
  x86::Gp machine_;
  x86::Gp budget_;
  x86::Gp columns_;
  x86::Gp failedOp_;

  Site site_;
  /// The instructions from `site_` on that fail as one.
  Instructions chain_;
  Label failure_;
  /// The rows of the objects in slots, as far as they have been checked and found since the last label.
  std::map<ir::SlotId, x86::Gp> rows_;
};

}  // namespace pbml::vm::native
