#include <algorithm>

#include "vm/link/flow.hpp"
#include "vm/load/translator.hpp"

namespace pbml::vm {

void Translator::emitJump(Op op, size_t used) {
  stack_.ownAll(used);
  const size_t first = stack_.top(used);
  stack_.emit(op, used, used > 0 ? stack_[first].span : Span(), used > 1 ? stack_[first + 1].span : Span());
  stack_.pop(used);
  jumps_.emplace_back(routine_.ops.size() - 1, current().first);
  Label& label = labels_[current().first];
  if (!label.types) label.types = stack_.types();
}

void Translator::jump() {
  const size_t target = current().first;
  const Opcode there = function_.code[target].opcode;
  if (optimize_ && (there == Opcode::Return || there == Opcode::ReturnValue))
    return returnFrom(there == Opcode::ReturnValue);
  emitJump({target <= at_ ? ops::jumpBack : ops::jump}, 0);
  stack_.reset({});
  reachable_ = false;
}

void Translator::branchOnValue(bool jumpsIf) {
  stack_.pushConstant(kBooleanType, 0);
  compareAndBranch(jumpsIf ? Opcode::IntNotEqual : Opcode::IntEqual);
}

/// `if (…) n++;`, whose outcome is often as good as random.
bool Translator::countInsteadOfBranching(Opcode comparison) {
  constexpr size_t kLength = 4;
  const StackEntry a = stack_[stack_.top(2)];
  const StackEntry b = stack_[stack_.top()];
  if (!optimize_ || stack_.size() != 2 || b.mode != Mode::Constant || current().first != at_ + kLength + 1)
    return false;
  const std::span<const Instruction> body(&function_.code[at_ + 1], kLength);
  const bool counts = body[0].opcode == Opcode::LoadLocal && body[1].opcode == Opcode::Constant &&
                      linked_.constants[body[1].first] == 1 && body[2].opcode == Opcode::IntAdd &&
                      body[3].opcode == Opcode::StoreLocal && body[3].first == body[0].first;
  if (!counts || targets_[at_ + 1] || targets_[at_ + 2] || targets_[at_ + 3] || targets_[at_ + 4]) return false;
  advanceTo(at_ + 3);
  stack_.emit({ops::countIf(opposite(comparison), a.mode), body[0].first, 0, a.operand, b.operand}, 2, a.span);
  stack_.pop(2);
  advanceTo(at_ + 1);
  return true;
}

void Translator::compareAndBranch(Opcode comparison) {
  if (countInsteadOfBranching(comparison)) return;
  const StackEntry a = stack_[stack_.top(2)];
  const StackEntry b = stack_[stack_.top()];
  if (a.mode != Mode::Constant || b.mode != Mode::Constant) {
    stack_.ownAll(2);
    const auto [first, second] = stack_.modesOfTwo();
    return emitJump({ops::compareAndJump(comparison, first, second), 0, 0, a.operand, b.operand}, 2);
  }
  stack_.pop(2);
  if (ops::fold(comparison, a.operand.bits(), b.operand.bits()) != 0) jump();
}

void Translator::enterRange() {
  const uint32_t counter = current().second;
  const StackEntry start = stack_[stack_.top(2)];
  const StackEntry end = stack_[stack_.top()];
  stack_.storeLocal(counter + 1, false);
  stack_.storeLocal(counter, false);
  if (start.mode == Mode::Constant && end.mode == Mode::Constant && start.operand.bits() < end.operand.bits()) return;
  emitJump({ops::compareAndJump(Opcode::IntGreaterEqual, Mode::Frame, Mode::Frame), 0, 0, slotOperand(counter),
            slotOperand(counter + 1)},
           0);
}

bool Translator::loopLeavesAlone(uint32_t local) const {
  return std::none_of(function_.code.begin() + static_cast<ptrdiff_t>(at_), function_.code.begin() + current().first,
                      [&](const Instruction& instruction) { return changesLocal(program_, instruction, local); });
}

void Translator::holdLoopValue() {
  const uint32_t local = current().second;
  stack_.own(stack_.top());
  stack_.storeLocal(local, false);
  routine_.cellLocals.push_back(local);
  routine_.localsToEmpty.push_back(local);
}

void Translator::enterList() {
  const StackEntry list = stack_[stack_.top()];
  const bool borrows = list.keeping == Keeping::Borrowed && !routine_.reach.drivesGame && loopLeavesAlone(list.lender);
  if (borrows) stack_.lendUntil(list.lender, current().first);
  if (borrows || list.keeping == Keeping::Needless) {
    stack_.storeLocal(current().second, false);
  } else {
    holdLoopValue();
  }
  emitJump({ops::listEnter, current().second}, 0);
}

void Translator::enterMap() {
  holdLoopValue();
  stack_.emit({slow<ops::orderMap>, current().second});
  emitJump({ops::mapEnter, current().second}, 0);
}

void Translator::continueLoop(OpHandler handler) { emitJump({handler, current().second}, 0); }

void Translator::endLoop() {
  const uint32_t local = current().first;
  if (std::find(routine_.cellLocals.rbegin(), routine_.cellLocals.rend(), local) == routine_.cellLocals.rend()) return;
  stack_.emit({ops::replaceCell(Mode::Constant), local});
}

void Translator::emitCall(Op op, size_t arguments, TypeId result, bool isDirect, bool drivesGame) {
  if (drivesGame) stack_.ownAll();
  for (size_t position = stack_.top(arguments); position < stack_.size(); ++position) stack_.own(position);
  op.extra = stack_.toPlaces(arguments);
  stack_.pop(arguments);
  if (isDirect) routine_.directCalls.push_back(routine_.ops.size());
  stack_.produce(op, 0, result);
  if (result != kVoidType) stack_.noteLatest(Register::Plain);
  if (drivesGame) scrubLocals();
}

void Translator::callFunction() {
  const Routine& callee = linked_.routines[current().first];
  emitCall({ops::call, 0, 0, Operand::ofPointer(&callee)}, callee.source->parameterCount, callee.source->result, true,
           callee.reach.drivesGame);
}

void Translator::callMethod() {
  const MemberRef& member = program_.members[current().first];
  const MemberPlan& plan = linked_.members[current().first];
  Op op{ops::callMethod, 0, 0, Operand::ofPointer(&plan), Operand::ofPointer(&member)};
  const bool isDirect = optimize_ && plan.soleRoutine != nullptr;
  if (isDirect) {
    const StackEntry& receiver = stack_[stack_.top(member.parameterCount)];
    const bool isSelf = function_.hasSelf && receiver.mode == Mode::Frame && receiver.operand.first == 0;
    op.run = isSelf ? ops::call : ops::callSoleMethod;
    op.a = Operand::ofPointer(plan.soleRoutine);
  }
  bool drivesGame = false;
  if (routine_.reach.drivesGame) {
    linked_.forEachCallee(
        current(), [&](FunctionId callee) { drivesGame = drivesGame || linked_.routines[callee].reach.drivesGame; });
  }
  emitCall(op, member.parameterCount, member.type, isDirect, drivesGame);
}

void Translator::returnFrom(bool hasValue) {
  if (hasValue && stack_[stack_.top()].mode == Mode::Constant && routine_.ops.size() == 1) {
    routine_.constantResult = stack_[stack_.top()].operand.bits();
  }
  if (hasValue && stack_[stack_.top()].keeping == Keeping::Borrowed) stack_.own(stack_.top());
  if (!routine_.cellLocals.empty()) stack_.emit({ops::releaseLocals, 0, 0, Operand::ofPointer(&routine_)});
  if (hasValue) {
    const StackEntry& value = stack_[stack_.top()];
    stack_.emit({ops::returnValue(stack_.modeOfTop()), 0, 0, value.operand}, 1, value.span);
  } else {
    stack_.emit({ops::returnNothing});
  }
  stack_.reset({});
  reachable_ = false;
}

void Translator::scrubLocals() { stack_.emit({slow<ops::scrubLocals>, 0, 0, Operand::ofPointer(&routine_)}); }

}  // namespace pbml::vm
