#pragma once

#include "vm/interp/ops.hpp"
#include "vm/link/linked.hpp"

namespace pbml::vm::make {

// Makes ops from named, typed parts. Only this and the handlers know which field of an `Op` holds what.

struct FrameSlot {
  uint32_t index = 0;
};

/// Inputs that lie side by side in the frame.
struct Places {
  uint32_t first = 0;
};

/// An input in any mode.
struct Source {
  Mode mode = Mode::Frame;
  Operand operand = {};
};

inline int32_t extra(uint32_t number) { return static_cast<int32_t>(number); }
inline Operand operand(FrameSlot slot) { return {slot.index, 0}; }
inline Operand operand(uint32_t id) { return {id, 0}; }
template <typename Plan>
Operand operand(const Plan* plan) {
  return Operand::ofPointer(plan);
}

// Counting and moving.

inline Op move(FrameSlot to, Source from) { return {ops::move(from.mode), to.index, 0, from.operand}; }
inline Op retain(FrameSlot to, FrameSlot from) { return {ops::copyCell, to.index, 0, operand(from)}; }
inline Op release(FrameSlot slot) { return {ops::replaceCell(Mode::Constant), slot.index}; }
inline Op releaseAndMove(FrameSlot to, Source from) { return {ops::replaceCell(from.mode), to.index, 0, from.operand}; }

// Operators.

inline Op binary(Opcode opcode, FrameSlot result, Source left, Source right) {
  const Slot divisor = right.operand.bits();
  const bool divides = opcode == Opcode::IntDivide || opcode == Opcode::IntRemainder;
  if (!divides || right.mode != Mode::Constant || divisor < 2 || divisor > INT32_MAX) {
    return {ops::binary(opcode, left.mode, right.mode), result.index, 0, left.operand, right.operand};
  }
  Op op = ops::divideByConstant(opcode, left.mode, left.operand, static_cast<int32_t>(divisor));
  op.slot = result.index;
  return op;
}
inline Op extremum(ops::Extremum which, FrameSlot result, Source left, Source right) {
  return {ops::extremum(which, left.mode, right.mode), result.index, 0, left.operand, right.operand};
}
inline Op countIf(Opcode comparison, FrameSlot counter, Source left, Slot right) {
  return {ops::countIf(comparison, left.mode), counter.index, 0, left.operand, Operand::ofBits(right)};
}

/// For a handler that reads one slot. `about` is a member, an object type or a query, if it needs one.
inline Op onSlot(OpHandler handler, FrameSlot result, FrameSlot input, Operand about = {}, FrameSlot firstFree = {}) {
  return {handler, result.index, extra(firstFree.index), operand(input), about};
}
inline Op onTwoSlots(OpHandler handler, FrameSlot result, FrameSlot left, FrameSlot right, TypeId type) {
  return {handler, result.index, extra(type), operand(left), operand(right)};
}
inline Op onPlaces(OpHandler handler, FrameSlot result, Places inputs, Operand about = {}, Operand alsoAbout = {}) {
  return {handler, result.index, extra(inputs.first), about, alsoAbout};
}
/// Makes a list, map or struct of that type from that many inputs, or sorts by keys of that type.
inline Op compound(OpHandler handler, FrameSlot result, Places inputs, TypeId type, size_t count) {
  return onPlaces(handler, result, inputs, {type, static_cast<uint32_t>(count)});
}

// Changing a local or a temporary in place.

inline Op append(OpHandler handler, FrameSlot grown, FrameSlot added, TypeId type) {
  return {handler, grown.index, extra(type), operand(added)};
}
inline Op storeItem(FrameSlot list, FrameSlot index, Source value) {
  return {ops::storeItem(value.mode), list.index, extra(index.index), value.operand};
}
inline Op storeField(FrameSlot whole, uint32_t field, Source value) {
  return {ops::storeField(value.mode), whole.index, extra(field), value.operand};
}
inline Op pushItem(FrameSlot list, Source value) { return {ops::pushItem(value.mode), list.index, 0, value.operand}; }
inline Op mapValue(FrameSlot result, FrameSlot map, FrameSlot key, TypeId valueType, bool valueIsStruct) {
  return {ops::mapValue, result.index, extra(valueType), operand(map), {key.index, valueIsStruct ? 1U : 0U}};
}
inline Op addToMapValue(FrameSlot map, TypeId type, bool hasStringKeys, Source key, Source amount) {
  return {ops::addToMapValue(hasStringKeys, key.mode, amount.mode), map.index, extra(type), key.operand,
          amount.operand};
}
inline Op callMutator(FrameSlot result, uint32_t native, FrameSlot local, const PathPlan& path, Places inputs) {
  return onPlaces(slow<ops::callMutator>, result, inputs, {native, local.index}, operand(&path));
}
inline Op scrub(FrameSlot local, TypeId type) { return {slow<ops::scrub>, local.index, extra(type)}; }

// Control. The distance of a jump is set by `aim`, once its target is known.

inline Op branch(Opcode comparison, Source left, Source right) {
  return {ops::compareAndJump(comparison, left.mode, right.mode), 0, 0, left.operand, right.operand};
}
inline Op onLoop(OpHandler handler, FrameSlot firstLocal) { return {handler, firstLocal.index}; }
inline void aim(Op& jump, std::ptrdiff_t opsAhead) {
  jump.extra = static_cast<int32_t>(opsAhead * static_cast<std::ptrdiff_t>(sizeof(Op)));
}
inline Op returnValue(Source value) { return {ops::returnValue(value.mode), 0, 0, value.operand}; }
inline Op prologue(const Routine& routine) { return {ops::prologue, 0, 0, operand(&routine)}; }

inline Op directCall(FrameSlot result, Places arguments, const Routine& callee, bool receiverMayBeNull) {
  return onPlaces(receiverMayBeNull ? ops::callSoleMethod : ops::call, result, arguments, operand(&callee));
}

/// `handler` is `callNative`, or a short cut that falls back on it.
inline Op callNative(OpHandler handler, FrameSlot result, Places arguments, NativeFunction function, TypeId firstType,
                     TypeId resultType) {
  return onPlaces(handler, result, arguments, std::bit_cast<Operand>(function), {firstType, resultType});
}

// Changing the world.

inline Op writeToLane(LaneId lane, LaneKind kind, const WriteSite& site, FrameSlot object, Source value) {
  const bool isNegated = kind == LaneKind::Add && site.kind == WriteKind::DecBy;
  return {ops::writeToLane(kind, isNegated, value.mode), object.index, extra(lane), value.operand, operand(site.id)};
}
inline Op vote(Vote vote, bool isObserved) {
  return {isObserved ? slow<ops::observedVote> : ops::vote, 0, static_cast<int32_t>(vote)};
}

}  // namespace pbml::vm::make
