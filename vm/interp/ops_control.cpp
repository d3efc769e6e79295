#include "vm/interp/native_call.hpp"
#include "vm/interp/ops.hpp"
#include "vm/value/map.hpp"
#include "vm/value/string.hpp"

namespace pbml::vm::ops {
namespace {

void throwOutOfSteps(const Op& /*op*/, Slot* /*frame*/, Machine& machine) { throw machine.outOfSteps(); }

/// One test serves both for a budget that has run out and for a pass that the tier is to hear of.
bool needsCheck(int64_t budget, const Machine& machine) { return (budget & machine.passMask) == machine.passMask; }

/// Takes the jump of a loop's op, perhaps into native code.
[[gnu::noinline]] PBML_OP(checkPass) {
  if (budget < 0) PBML_HAND_OVER(slow<throwOutOfSteps>);
  const Routine& routine = machine.linked.routineAt(op);
  if (const Entry rest = machine.linked.tier->notePasses(routine, op, machine))
    return rest(routine, frame, machine, budget);
  PBML_JUMP;
}

template <Mode A>
PBML_OP(moveFrom) {
  Slot value = 0;
  if (!fetch<A>(op->a, frame, machine, value)) [[unlikely]]
    PBML_HAND_OVER_MODES(A, Mode::Constant, explainFetch);
  PBML_YIELD(value);
}

template <Mode A>
PBML_OP(returnFrom) {
  Slot value = latest;
  if (!fetch<A>(op->a, frame, machine, value)) [[unlikely]]
    PBML_HAND_OVER_MODES(A, Mode::Constant, explainFetch);
  frame[0] = value;
  return budget;
}

/// The arguments are the callee's by now, so a call that cannot begin must release them.
[[gnu::cold]] int64_t failCall(const Op* op, Slot* frame, Machine& machine, const Routine& callee, Fault fault) {
  for (uint32_t parameter = 0; parameter < callee.source->parameterCount; ++parameter) {
    if (machine.state.program.types[callee.source->locals[parameter]].onHeap()) release(frame[op->extra + parameter]);
  }
  return machine.fail(op, frame, std::move(fault));
}

[[gnu::cold, gnu::noinline]] int64_t refuseCall(const Op* op, Slot* frame, Machine& machine, int64_t budget,
                                                const Routine& callee) {
  machine.budget = budget;
  return failCall(op, frame, machine, callee, machine.depthLeft == 0 ? machine.tooDeep() : machine.outOfSteps());
}

[[gnu::cold, gnu::noinline]] int64_t callOnNull(const Op* op, Slot* frame, Machine& machine, int64_t budget,
                                                const Routine* callee, std::string_view name) {
  machine.budget = budget;
  const Fault fault = nullReference("call", name.substr(name.rfind('.') + 1));
  // There is no callee if no class implements the behavior.
  return callee == nullptr ? machine.fail(op, frame, fault) : failCall(op, frame, machine, *callee, fault);
}

/// Gives what is left of the budget.
[[gnu::always_inline]] inline int64_t invoke(const Op* op, Slot* frame, Machine& machine, int64_t budget,
                                             const Routine& callee) {
  if (--budget < 0 || machine.depthLeft == 0) [[unlikely]]
    return refuseCall(op, frame, machine, budget, callee);
  --machine.depthLeft;
  budget = machine.enter(callee, frame + op->extra, budget);
  ++machine.depthLeft;
  if (budget < 0) [[unlikely]]
    return machine.unwind(op, frame);
  return budget;
}

void throwNoRoom(const Op& /*op*/, Slot* /*frame*/, Machine& machine) { throw machine.tooDeep(); }

}  // namespace

OpHandler move(Mode a) {
  return forMode(a, [](auto mode) -> OpHandler { return moveFrom<decltype(mode)::value>; });
}

OpHandler returnValue(Mode a) {
  return forModeOrLatest(a, [](auto mode) -> OpHandler { return returnFrom<decltype(mode)::value>; });
}

PBML_OP(returnNothing) { return budget; }

// Were it the same as `returnNothing`, a linker might give both one address.
PBML_OP(endOfCopy) { return machine.budget = budget; }

PBML_OP(jump) { PBML_JUMP; }

PBML_OP(jumpBack) {
  if (needsCheck(--budget, machine)) [[unlikely]]
    PBML_HAND_OVER(checkPass);
  PBML_JUMP;
}

PBML_OP(rangeNext) {
  Slot* const loop = frame + op->slot;
  if (++loop[0] >= loop[1]) PBML_NEXT;
  if (needsCheck(--budget, machine)) [[unlikely]]
    PBML_HAND_OVER(checkPass);
  PBML_JUMP;
}

// A loop holds its list or map, which therefore cannot change, so its variables only borrow.

PBML_OP(listEnter) {
  Slot* const loop = frame + op->slot;
  if (sizeOf(loop[0]) == 0) PBML_JUMP;
  loop[1] = 0;
  loop[2] = asCell(loop[0])->slots()[0];
  PBML_NEXT;
}

PBML_OP(listNext) {
  Slot* const loop = frame + op->slot;
  Cell* const list = asCell(loop[0]);
  const Slot position = ++loop[1];
  if (position >= list->size) PBML_NEXT;
  loop[2] = list->slots()[position];
  if (needsCheck(--budget, machine)) [[unlikely]]
    PBML_HAND_OVER(checkPass);
  PBML_JUMP;
}

void orderMap(const Op& op, Slot* frame, Machine& /*machine*/) {
  release(std::exchange(frame[op.slot], inKeyOrder(frame[op.slot]).take()));
}

PBML_OP(mapEnter) {
  Slot* const loop = frame + op->slot;
  if (sizeOf(loop[0]) == 0) PBML_JUMP;
  loop[1] = 0;
  loop[2] = entriesOf(loop[0])[0].key;
  loop[3] = entriesOf(loop[0])[0].value;
  PBML_NEXT;
}

PBML_OP(mapNext) {
  Slot* const loop = frame + op->slot;
  MapCell* const map = asMapCell(loop[0]);
  const Slot position = ++loop[1];
  if (position >= map->size) PBML_NEXT;
  loop[2] = map->entries()[position].key;
  loop[3] = map->entries()[position].value;
  if (needsCheck(--budget, machine)) [[unlikely]]
    PBML_HAND_OVER(checkPass);
  PBML_JUMP;
}

PBML_OP(call) {
  budget = invoke(op, frame, machine, budget, op->a.pointee<Routine>());
  latestFloat = 0;
  if (budget < 0) [[unlikely]]
    return kFailed;
  PBML_YIELD(frame[op->extra]);
}

PBML_OP(callSoleMethod) {
  if (frame[op->extra] == kNull) [[unlikely]]
    return callOnNull(op, frame, machine, budget, &op->a.pointee<Routine>(), op->a.pointee<Routine>().source->name);
  PBML_HAND_OVER(call);
}

PBML_OP(callMethod) {
  const auto& plan = op->a.pointee<MemberPlan>();
  const Ref receiver = frame[op->extra];
  if (receiver == kNull) [[unlikely]] {
    return callOnNull(op, frame, machine, budget, plan.methods.empty() ? nullptr : plan.methods.front().routine,
                      op->b.pointee<MemberRef>().name);
  }
  const Dispatch& dispatch = plan.methods[machine.world.classOf(receiver) - plan.firstClass];
  const Routine& callee = dispatch.select(machine.columns, receiver);
  budget = invoke(op, frame, machine, budget, callee);
  latestFloat = 0;
  if (budget < 0) [[unlikely]]
    return kFailed;
  PBML_YIELD(frame[op->extra]);
}

PBML_OP(prologue) {
  const auto& routine = op->a.pointee<Routine>();
  if (!machine.hasRoom(frame, routine.frameSize)) [[unlikely]] {
    PBML_HAND_OVER(slow<throwNoRoom>);
  }
  PBML_NEXT;
}

void callNative(const Op& op, Slot* frame, Machine& machine) {
  constexpr int kMostArguments = 3;
  machine.top = frame + op.extra + kMostArguments;
  frame[op.slot] =
      std::bit_cast<NativeFunction>(op.a)({machine, frame + op.extra, op.b.first, op.b.second, nullptr, &op});
}

void failAssert(const Op& op, Slot* frame, Machine& /*machine*/) {
  const std::string_view message = asText(frame[op.a.first]);
  throw Fault(Code::Assertion, std::string(message.empty() ? "the assertion fails" : message));
}

PBML_OP(failRequire) {
  machine.budget = budget;
  return machine.refuse(op, frame, asText(frame[op->a.first]));
}

}  // namespace pbml::vm::ops
