#include "vm/interp/dispatch.hpp"

#include <fmt/format.h>

#include <new>

namespace pbml::vm {
namespace {

Slot fetchOrThrow(const Op& op, size_t part, const Slot* frame, const Machine& machine) {
  const Operand& operand = part == 1 ? op.a : op.b;
  const Mode mode = machine.modes[part - 1];
  Slot value = operand.bits();
  if (mode == Mode::Frame || mode == Mode::Latest) fetch<Mode::Frame>(operand, frame, machine, value);
  if (mode == Mode::Field) fetch<Mode::Field>(operand, frame, machine, value);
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

}  // namespace

int64_t failWithException(const Op* op, Slot* frame, Machine& machine) {
  try {
    throw;
  } catch (Fault& fault) {
    return machine.fail(op, frame, std::move(fault));
  } catch (const NestedFailure&) {
    return machine.unwind(op, frame);
  } catch (const std::bad_alloc&) {
    return machine.fail(op, frame, memory::machineIsFull());
  }
}

Fault nullReference(std::string_view doing, std::string_view member, Span span) {
  return Fault(
      {Code::NullReference,
       span,
       fmt::format("cannot {} `{}` of null", doing, member),
       {},
       Fix{"test the reference against `null` first; it is null until it is set, and once its object is destroyed"}});
}

Slot fetchA(const Op& op, const Slot* frame, const Machine& machine) { return fetchOrThrow(op, 1, frame, machine); }
Slot fetchB(const Op& op, const Slot* frame, const Machine& machine) { return fetchOrThrow(op, 2, frame, machine); }

void explainFetch(const Op& op, Slot* frame, Machine& machine) {
  fetchA(op, frame, machine);
  fetchB(op, frame, machine);
}

}  // namespace pbml::vm
