#pragma once

#include "vm/interp/dispatch.hpp"

/// The handlers of ops. Each comment says what the op's fields hold; `slot` takes the result unless it says otherwise.
/// "Operands from `extra`" lie side by side in the frame, and are only borrowed.
namespace pbml::vm::ops {

// ops_arithmetic.cpp: the result of `a` and `b`.

/// Operators that have no opcode of their own.
enum class Extremum : uint8_t { Min, Max };
/// A comparison takes only `Frame` for `a`.
OpHandler binary(Opcode opcode, Mode a, Mode b);
OpHandler extremum(Extremum which, Mode a, Mode b);
/// Divides `a` by a constant from 2 to `INT32_MAX`, or gives the remainder, by multiplying. The op is complete.
Op divideByConstant(Opcode opcode, Mode mode, Operand a, int32_t divisor);
/// Computes it now, if it has a result.
std::optional<Slot> fold(Opcode opcode, Slot a, Slot b);
/// Jumps if the comparison holds.
OpHandler compareAndJump(Opcode comparison, Mode a, Mode b);
/// Adds 1 to `slot` if the comparison with the constant `b` holds.
OpHandler countIf(Opcode comparison, Mode a);
// Of the slot `a`:
PBML_OP(intToFloat);
PBML_OP(negate);
// Short cuts for `callNative`, with its fields:
OpHandler squareRoot(Mode a);
PBML_OP(intAbs);

// ops_debugging.cpp

/// `b` operands from `extra`; `a` points at the statement's span.
void reach(const Op& op, Slot* frame, Machine& machine);
/// The slot `a`, of the type `b`.
void reveal(const Op& op, Slot* frame, Machine& machine);

// ops_control.cpp

OpHandler move(Mode a);
PBML_OP(jump);
PBML_OP(jumpBack);
/// `slot` is the loop's first local.
PBML_OP(rangeNext);
PBML_OP(listEnter);
PBML_OP(listNext);
void orderMap(const Op& op, Slot* frame, Machine& machine);
PBML_OP(mapEnter);
PBML_OP(mapNext);
/// The callee's frame begins at `extra`; `a` is its routine.
PBML_OP(call);
PBML_OP(callSoleMethod);
/// The same, but `a` is the `MemberPlan`, and `b` the `MemberRef`.
PBML_OP(callMethod);
/// Checks that there is room for a large frame; `a` is the running routine.
PBML_OP(prologue);
PBML_OP(returnNothing);
/// Follows a copy of the op `a`; see `Machine::originalOf`.
PBML_OP(endOfCopy);
OpHandler returnValue(Mode a);
/// Operands from `extra`; `a` is the function, and `b` the types of the first argument and of the result.
void callNative(const Op& op, Slot* frame, Machine& machine);
/// The slot `a` has the message.
void failAssert(const Op& op, Slot* frame, Machine& machine);
PBML_OP(failRequire);

// ops_values.cpp

/// Counting. `a` is the slot that is copied.
PBML_OP(copyCell);
/// Releases `slot`'s cell, and puts `a` there.
OpHandler replaceCell(Mode a);
/// Of the slots `a` and `b`; `extra` is their type.
void valueEqual(const Op& op, Slot* frame, Machine& machine);
PBML_OP(stringCompare);
/// Appends the slot `a`, of type `extra`, to the value in `slot`.
void appendAsText(const Op& op, Slot* frame, Machine& machine);
void appendList(const Op& op, Slot* frame, Machine& machine);
/// Operands from `extra`; `a` is the type and their number.
void makeList(const Op& op, Slot* frame, Machine& machine);
void makeMap(const Op& op, Slot* frame, Machine& machine);
void makeStruct(const Op& op, Slot* frame, Machine& machine);
/// For a struct that holds no cells.
void makePlainStruct(const Op& op, Slot* frame, Machine& machine);
void sortByKeys(const Op& op, Slot* frame, Machine& machine);
/// Of the slot `a`.
PBML_OP(size);

/// Changes a part of the local `slot`. Operands from `extra`; `b` is the `PathPlan`.
void storePart(const Op& op, Slot* frame, Machine& machine);
/// The same for `part = left + right`. It uses up `left`, which must hold a count.
void storeJoinedPart(const Op& op, Slot* frame, Machine& machine);
/// As `storePart`, but `slot` takes the result and `a` is the native and the local.
void callMutator(const Op& op, Slot* frame, Machine& machine);
/// Put `a`, which is no cell, into the list in `slot`: at the index in the slot `extra`, or at its end.
OpHandler storeItem(Mode a);
OpHandler pushItem(Mode a);
/// Puts `a`, which is no cell, into the field `extra` of the struct in `slot`.
OpHandler storeField(Mode a);

// ops_maps.cpp

/// Of the slot `a`, the value whose key is the slot `b`, whose other half says if it is a struct; `extra` is its type.
PBML_OP(mapValue);
PBML_OP(mapContains);
/// Sets the key in the slot `a` of the map in `slot` to the slot `b`; `extra` is the map's type.
PBML_OP(storeMapValue);
/// The same, but adds `b` to the value of the key `a`.
OpHandler addToMapValue(bool stringKeys, Mode a, Mode b);

// ops_objects.cpp: of the object in the slot `a`.

/// `b` is the `MemberRefId`.
PBML_OP(loadMember);
PBML_OP(loadOwner);
void loadAssignedCell(const Op& op, Slot* frame, Machine& machine);
/// The same; `extra` is the first free slot.
void loadStat(const Op& op, Slot* frame, Machine& machine);
void lastSeen(const Op& op, Slot* frame, Machine& machine);
void lastSeenMember(const Op& op, Slot* frame, Machine& machine);
void callView(const Op& op, Slot* frame, Machine& machine);
void loadStatValue(const Op& op, Slot* frame, Machine& machine);
void noteRead(const Op& op, Slot* frame, Machine& machine);
void loadId(const Op& op, Slot* frame, Machine& machine);
PBML_OP(round);
/// `b` is the object type.
void all(const Op& op, Slot* frame, Machine& machine);
void children(const Op& op, Slot* frame, Machine& machine);
void has(const Op& op, Slot* frame, Machine& machine);
void enclosing(const Op& op, Slot* frame, Machine& machine);
PBML_OP(cast);
/// `b` is the query, and `extra` the first free slot.
void effects(const Op& op, Slot* frame, Machine& machine);
void effectsOnKey(const Op& op, Slot* frame, Machine& machine);
/// Makes destroyed objects null in the local `slot`, whose type is `extra`.
void scrub(const Op& op, Slot* frame, Machine& machine);

// ops_writes.cpp

/// Queues `a` for the object in `slot`, in the lane `extra`; `b` is the site's id.
OpHandler writeToLane(LaneKind kind, bool negated, Mode a);
/// Operands from `extra`; `b` is the `WriteSite`.
void write(const Op& op, Slot* frame, Machine& machine);
/// Operands from `extra`; `a` is the `MemberRefId`, and `b` the `PathPlan`.
void pending(const Op& op, Slot* frame, Machine& machine);
/// Operands from `extra`; `a` is the `MemberRefId`.
void assign(const Op& op, Slot* frame, Machine& machine);
/// The same for `object.list = left + right`. It may use up `left`, which must hold a count.
void assignJoined(const Op& op, Slot* frame, Machine& machine);
/// Operands from `extra`; `a` is the `Construction`.
void create(const Op& op, Slot* frame, Machine& machine);
void destroy(const Op& op, Slot* frame, Machine& machine);
/// Operands from `extra`; `a` is the event, and `b` the `Range`.
void emit(const Op& op, Slot* frame, Machine& machine);
/// `extra` is the vote.
PBML_OP(vote);
void observedVote(const Op& op, Slot* frame, Machine& machine);

}  // namespace pbml::vm::ops
