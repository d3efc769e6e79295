#include <algorithm>
#include <cstddef>

#include "vm/native/x86/emitter.hpp"

namespace pbml::vm::native {

void Emitter::emitRangeNext() {
  const x86::Gp counter = slot(now().changed);
  const Label done = cc_.newLabel();
  cc_.inc(counter);
  cc_.cmp(counter, slot(now().changed + 1));
  cc_.jge(done);
  jumpBack();
  cc_.bind(done);
}

void Emitter::emitLoop(bool isEntry, int32_t firstItemOffset, int slotsPerItem) {
  const x86::Gp cell = slot(now().changed);
  const x86::Gp position = slot(now().changed + 1);
  const Label done = isEntry ? target() : cc_.newLabel();
  if (isEntry) {
    cc_.test(cell, cell);
    cc_.jz(done);
    cc_.mov(position, 0);
  } else {
    cc_.inc(position);
  }
  cc_.cmp(position.r32(), x86::dword_ptr(cell, offsetof(Cell, size)));
  cc_.jae(done);
  x86::Gp index = position;
  if (slotsPerItem == 2) cc_.lea(index = cc_.newInt64(), x86::ptr(position, position));
  for (int part = 0; part < slotsPerItem; ++part)
    define(now().changed + 2 + part,
           x86::qword_ptr(cell, index, 3, firstItemOffset + part * static_cast<int32_t>(sizeof(Slot))));
  if (isEntry) return;
  jumpBack();
  cc_.bind(done);
}

void Emitter::emitReturn() {
  Activation& activation = *site_.in;
  if (now().is(Operation::ReturnValue) && activation.result.isValid()) {
    move(activation.result, valueOf(input(0)));
  } else if (now().is(Operation::ReturnValue) && activation.depth > 0) {
    define(*activation.caller.in, activation.caller.instruction->result, valueOf(input(0)));
  } else if (now().is(Operation::ReturnValue)) {
    move(x86::qword_ptr(frame_), integer(input(0)));
  }
  cc_.jmp(activation.returned);
}

void Emitter::emitMethodCall() {
  constexpr size_t kMostClasses = 6;
  const MemberPlan& plan = linked_.members[now().first];
  const auto isPlain = [](const Dispatch& dispatch) { return dispatch.overrides.empty(); };
  const auto answers =
      std::ranges::count_if(plan.methods, [](const Dispatch& dispatch) { return dispatch.routine != nullptr; });
  const bool isFew =
      answers > 0 && static_cast<size_t>(answers) <= kMostClasses && std::ranges::all_of(plan.methods, isPlain);
  if (plan.soleRoutine == nullptr && !isFew) return interpretOp();

  const x86::Gp receiver = integer(input(0));
  if (now().is(Operation::CallMethod)) {
    cc_.test(receiver, receiver);
    cc_.jz(failure());
  }
  if (plan.soleRoutine != nullptr) return emitCall(*plan.soleRoutine);

  const x86::Gp type = classOf(receiver);
  const Label done = cc_.newLabel();
  auto left = answers;
  for (size_t index = 0; index < plan.methods.size(); ++index) {
    if (plan.methods[index].routine == nullptr) continue;
    const Label other = cc_.newLabel();
    if (--left > 0) {
      cc_.cmp(type, plan.firstClass + index);
      cc_.jne(other);
    }
    emitCall(*plan.methods[index].routine);
    if (left > 0) cc_.jmp(done);
    cc_.bind(other);
  }
  cc_.bind(done);
}

bool Emitter::hasRoomToInline() const {
  constexpr size_t kLargestCaller = 300;
  constexpr int64_t kDeepest = 3;
  return instructionsEmitted_ <= kLargestCaller && site_.in->depth < kDeepest;
}

bool Emitter::isWorthInlining(const Routine& callee) const {
  constexpr size_t kLargestCallee = 24;
  return callee.opsOfInstructions.size() <= kLargestCallee && callee.frameSize <= Stack::kSmallFrame &&
         hasRoomToInline();
}

void Emitter::admitCall(const Label& refusal) {
  cc_.cmp(inMachine(model_.depthLeft), site_.in->depth);
  cc_.je(refusal);
  cc_.sub(budget_, 1);
  cc_.js(aside([this, refusal] {
    cc_.inc(budget_);
    cc_.jmp(refusal);
  }));
}

void Emitter::emitInLine(Activation& callee) {
  const Label ofCaller = failure_;
  emitBody(callee, 0);
  site_ = callee.caller;
  chain_ = {site_.instruction, 1};
  failure_ = ofCaller;
}

void Emitter::emitCall(const Routine& callee) {
  const Site site = site_;
  Activation& caller = *site.in;
  const auto offset = static_cast<uint32_t>(site.op->extra);
  admitCall(failure());
  if (isWorthInlining(callee)) {
    Activation& inlined = activate(callee, caller.base + offset, site);
    for (ir::SlotId index = 0; index < now().inputs.size(); ++index) {
      // An argument that holds a count is already where the callee's frame has it.
      const bool isInPlace = caller.code.slots[input(index).slot].holding == ir::Holding::Owned;
      isInPlace ? move(registerOf(inlined, index), valueOf(input(index)))
                : define(inlined, index, valueOf(input(index)));
    }
    return emitInLine(inlined);
  }

  spillInputs(site);
  const x86::Gp routine = address(&callee);
  const x86::Gp entry = cc_.newInt64();
  cc_.mov(entry, x86::qword_ptr(routine, offsetIn(callee, callee.run)));
  cc_.sub(inMachine(model_.depthLeft), caller.depth + 1);
  cc_.mov(budget_, call(entry, {routine, frameOf(caller, offset), machine_, budget_}));
  cc_.add(inMachine(model_.depthLeft), caller.depth + 1);
  cc_.test(budget_, budget_);
  cc_.js(aside([this] {
    cc_.mov(failedOp_, asmjit::imm(site_.op));
    cc_.jmp(orNew(site_.in->unwinding, cc_));
  }));
  define(now().result, x86::qword_ptr(frame_, static_cast<int32_t>((caller.base + offset) * sizeof(Slot))));
}

}  // namespace pbml::vm::native
