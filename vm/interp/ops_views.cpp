#include "vm/interp/ops.hpp"
#include "vm/test_driver.hpp"

namespace pbml::vm::ops {

void lastSeen(const Op& op, Slot* frame, Machine& machine) {
  const Ref object = frame[op.a.first];
  requireObject(object, "call", "lastSeen");
  const Viewpoint* viewpoint = machine.state.viewpoint.get();
  frame[op.slot] = viewpoint == nullptr ? machine.state.progress.turn
                                        : viewpoint->tables[machine.world.classOf(object)].seenIn[rowOf(object)];
}

void lastSeenMember(const Op& op, Slot* frame, Machine& machine) {
  const Ref object = frame[op.a.first];
  const MemberRef& member = machine.state.program.members[op.b.first];
  requireObject(object, "read", member.name);
  frame[op.slot] = machine.state.progress.turn;
  const Viewpoint* viewpoint = machine.state.viewpoint.get();
  if (viewpoint == nullptr) return;
  const Class& declaration = machine.world.declarationOf(object);
  const FieldId field =
      declaration.findField(member.parameterCount == 0 ? member.name : fieldNameOfMethod(member.name));
  frame[op.slot] = field == kNone ? Viewpoint::kUnknown
                                  : viewpoint->tables[machine.world.classOf(object)]
                                        .fieldsSeenIn[rowOf(object) * declaration.fields.size() + field];
}

void callView(const Op& op, Slot* frame, Machine& machine) {
  // The checker keeps these calls within tests; this guards against a `.pbc` that it did not make.
  if (machine.state.testDriver == nullptr) throw Fault(Code::NotPure, "only the host and tests call a view");
  const MemberRef& member = machine.state.program.members[op.b.first];
  const Value result = machine.state.testDriver->callView(frame[op.extra], member.name,
                                                          {frame + op.extra + 1, member.parameterCount - 1});
  if (member.type == kVoidType) return;
  if (machine.state.program.types[member.type].onHeap()) machine.world.retire(freeze(result.slot()));
  frame[op.slot] = result.slot();
}

}  // namespace pbml::vm::ops
