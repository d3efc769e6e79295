#pragma once

#include <optional>
#include <unordered_map>

#include "core/library/natives.hpp"
#include "vm/load/operand_stack.hpp"

namespace pbml::vm {

/// Threads one function: turns its stack code into ops, fusing and folding as it goes, and adds the counting of cells.
/// The constants that the function uses must be computed.
class Translator {
 public:
  Translator(Linked& linked, Routine& routine);
  void translate();

 private:
  // translator.cpp: the walk through the code.
  void translateInstruction();
  const Instruction& current() const { return function_.code[at_]; }
  /// Moves on to the next instruction if it has that opcode and may be fused with this one.
  bool fuse(Opcode opcode);
  void advanceTo(size_t at);
  void declareLocals();
  void arrive();
  void finish();
  const PathPlan& planPath(TypeId root, const Place& place);
  TypeId objectTypeOf(TypeId type) const { return program_.types[type].declaration; }

  // translate_control.cpp
  /// The op's operands are the top `used` entries.
  void emitJump(Op op, size_t used);
  void jump();
  void branchOnValue(bool jumpsIf);
  void compareAndBranch(Opcode comparison);
  bool countInsteadOfBranching(Opcode comparison);
  void enterRange();
  void enterList();
  void enterMap();
  void holdLoopValue();
  bool loopLeavesAlone(uint32_t local) const;
  void continueLoop(OpHandler handler);
  void endLoop();
  void emitCall(Op op, size_t arguments, TypeId result, bool isDirect, bool drivesGame);
  void callFunction();
  void callMethod();
  void returnFrom(bool hasValue);
  void scrubLocals();

  // translate_values.cpp
  /// The comparison that holds exactly when this one does not. There is no NaN to spoil it.
  static Opcode opposite(Opcode comparison);
  void loadLocal();
  void binary(Opcode opcode, TypeId result, Register which = Register::Plain);
  bool fold(Opcode opcode, TypeId result);
  void onTwoOperands(OpHandler handler, TypeId result, Register which = Register::Plain);
  void binaryWith(Opcode opcode, Slot constant);
  void comparison(Opcode opcode);
  void unary(OpHandler handler, TypeId result, Operand b = {}, int32_t extra = 0, Keeping keeping = Keeping::Counted);
  void onTwoSlots(OpHandler handler, TypeId extra, TypeId result);
  void onPlaces(Op op, size_t count, TypeId result);
  void intToFloat();
  void negate();
  void concatenate();
  void interpolate(size_t count);
  void makeStruct();
  void listItem();
  void structField();
  void pushPart(Mode mode, Operand part, size_t used, TypeId type);
  void mapValue();
  void storePartSlowly(OpHandler handler, const Place& place, const PathPlan& path, size_t values);
  void storePart();
  void addToMapValue();
  void callMutator();
  void callNative();
  bool shortCut(Native native, Op call);

  // translate_objects.cpp
  void loadAttribute(bool modified);
  void write();
  void goTo();
  WriteSite& addSite(MemberRefId member, const PathPlan& path, WriteKind kind);
  void pending();
  void emit();

  Linked& linked_;
  const Program& program_;
  Routine& routine_;
  const Function& function_;
  bool optimize_;
  OperandStack stack_;
  size_t at_ = 0;
  bool reachable_ = true;

  struct Label {
    /// The stack's types, once some path is known to lead here.
    std::optional<std::vector<TypeId>> types;
    size_t op = 0;
  };
  std::vector<bool> targets_;
  std::unordered_map<size_t, Label> labels_;
  /// Each op that jumps, and the instruction that it jumps to.
  std::vector<std::pair<size_t, size_t>> jumps_;
};

}  // namespace pbml::vm
