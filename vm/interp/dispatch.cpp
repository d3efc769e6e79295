#include "vm/interp/dispatch.hpp"

#include <fmt/format.h>

#include <new>

namespace pbml::vm {

bool attempt(SlowBody body, const Op* op, Slot* frame, Machine& machine) {
  try {
    body(*op, frame, machine);
    return true;
  } catch (Fault& fault) {
    machine.fail(op, frame, std::move(fault));
  } catch (const NestedFailure&) {
    machine.unwind(op, frame);
  } catch (const std::bad_alloc&) {
    machine.fail(op, frame, memory::machineIsFull());
  }
  return false;
}

Fault nullReference(std::string_view doing, std::string_view member, Span span) {
  return Fault(
      {Code::NullReference,
       span,
       fmt::format("cannot {} `{}` of null", doing, member),
       {},
       Fix{"test the reference against `null` first; it is null until it is set, and once its object is destroyed"}});
}

Slot fetchOrThrow(const Op& op, size_t part, Mode mode, const Slot* frame, const Machine& machine) {
  const Operand& operand = part == 1 ? op.a : op.b;
  Slot value = operand.bits();
  if (mode == Mode::Frame) value = frame[operand.first];
  if (mode == Mode::Attribute && !fetch<Mode::Attribute>(operand, frame, machine, value)) {
    const ColumnInfo& column = machine.linked.layout.columns()[operand.second];
    const FieldId field = column.field == kNone ? kOwnerField : column.field;
    throw nullReference("read", machine.state.program.classes[column.owner].fields[field].name,
                        machine.spanOf(&op, part));
  }
  if (mode == Mode::Item && !fetch<Mode::Item>(operand, frame, machine, value)) {
    throwIndexRange(frame[operand.second], sizeOf(frame[operand.first]), machine.spanOf(&op, part));
  }
  return value;
}

}  // namespace pbml::vm
