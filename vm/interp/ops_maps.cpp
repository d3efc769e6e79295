#include "vm/interp/ops.hpp"
#include "vm/value/arithmetic.hpp"
#include "vm/value/map_probe.hpp"

namespace pbml::vm::ops {
namespace {

/// Of the map in the op's `slot`, the entry whose key is its slot `a`, ready to be changed.
Entry& entryToChange(const Op& op, Slot* frame, const Machine& machine) {
  const Program& program = machine.state.program;
  const auto type = static_cast<TypeId>(op.extra);
  const Slot key = frame[op.a.first];
  if (key == 0) requireKey({.objectKey = program.types[program.types[type].key].kind == TypeKind::Object}, key);
  if (frame[op.slot] == 0) frame[op.slot] = makeEmptyMap(MapShape::of(program, type));
  return ownEntry(frame[op.slot], key);
}

void putMapValue(const Op& op, Slot* frame, Machine& machine) {
  const Slot value = frame[op.b.first];
  const Slot old = std::exchange(entryToChange(op, frame, machine).value, value);
  if (!asCell(frame[op.slot])->holdsCells) return;
  retain(value);
  release(old);
}

void zeroOfMissingKey(const Op& op, Slot* frame, Machine& machine) {
  frame[op.slot] = machine.linked.zeroValue(static_cast<TypeId>(op.extra));
}

void addToMapValueSlowly(const Op& op, Slot* frame, Machine& machine) {
  const Slot amount = fetchB(op, frame, machine);
  Slot& value = entryToChange(op, frame, machine).value;
  value = arithmetic::checked<arithmetic::IntAdd>(value, amount);
}

template <bool StringKeys, Mode B>
PBML_OP(addToMapValueFrom) {
  MapCell* const map = asMapCell(frame[op->slot]);
  Entry* const entry = map != nullptr && map->holders == 1 ? findSameKey<StringKeys>(map, frame[op->a.first]) : nullptr;
  Slot amount = 0;
  Slot sum = 0;
  if (entry == nullptr || !fetch<B>(op->b, frame, machine, amount) ||
      !arithmetic::IntAdd::apply(entry->value, amount, sum)) [[unlikely]] {
    PBML_HAND_OVER_MODES(Mode::Frame, B, addToMapValueSlowly);
  }
  entry->value = sum;
  PBML_NEXT;
}

}  // namespace

PBML_OP(mapContains) {
  frame[op->slot] = static_cast<Slot>(findEntryInline(frame[op->a.first], frame[op->b.first]) != nullptr);
  latest = 0;
  PBML_NEXT;
}

PBML_OP(storeMapValue) {
  // In `stock[item] += 1`, the read has just found the entry.
  const Slot map = frame[op->slot];
  if (map == 0 || asCell(map)->holders != 1 || asCell(map)->holdsCells) PBML_HAND_OVER(slow<putMapValue>);
  const std::span<Entry> entries = entriesOf(map);
  const size_t position =
      (std::bit_cast<uintptr_t>(machine.latestEntry) - std::bit_cast<uintptr_t>(entries.data())) / sizeof(Entry);
  if (position >= entries.size() || entries[position].key != frame[op->a.first]) PBML_HAND_OVER(slow<putMapValue>);
  entries[position].value = frame[op->b.first];
  PBML_NEXT;
}

PBML_OP(mapValue) {
  const Entry* const entry = findEntryInline(frame[op->a.first], frame[op->b.first]);
  if (entry == nullptr && op->b.second != 0) PBML_HAND_OVER(slow<zeroOfMissingKey>);
  machine.latestEntry = entry;
  frame[op->slot] = entry == nullptr ? 0 : entry->value;
  latest = 0;
  PBML_NEXT;
}

OpHandler addToMapValue(bool stringKeys, Mode b) {
  return forMode(b, [&](auto mode) -> OpHandler {
    constexpr Mode kMode = decltype(mode)::value;
    return stringKeys ? addToMapValueFrom<true, kMode> : addToMapValueFrom<false, kMode>;
  });
}

}  // namespace pbml::vm::ops
