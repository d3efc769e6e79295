#include "vm/interp/ops.hpp"
#include "vm/value/arithmetic.hpp"
#include "vm/value/map_probe.hpp"

namespace pbml::vm::ops {
namespace {

/// Of the op's map. Throws if that cannot have the key.
MapShape shapeForKey(const Op& op, const Machine& machine, Slot key) {
  const Program& program = machine.state.program;
  const auto type = static_cast<TypeId>(op.extra);
  if (key == 0) requireKey({.objectKey = program.types[program.types[type].key].kind == TypeKind::Object}, key);
  return MapShape::of(program, type);
}

void putMapValue(const Op& op, Slot* frame, Machine& machine) {
  const Slot key = frame[op.a.first];
  putEntry(frame[op.slot], shapeForKey(op, machine, key), key, frame[op.b.first]);
}

void zeroOfMissingKey(const Op& op, Slot* frame, Machine& machine) {
  frame[op.slot] = machine.linked.zeroValue(static_cast<TypeId>(op.extra));
}

void addToMapValueSlowly(const Op& op, Slot* frame, Machine& machine) {
  const Slot key = fetchA(op, frame, machine);
  const Slot amount = fetchB(op, frame, machine);
  const MapShape shape = shapeForKey(op, machine, key);
  if (frame[op.slot] == 0) frame[op.slot] = makeEmptyMap(shape);
  Slot& value = ownEntry(frame[op.slot], key).value;
  value = arithmetic::checked<arithmetic::IntAdd>(value, amount);
}

template <bool StringKeys, Mode A, Mode B>
PBML_OP(addToMapValueFrom) {
  MapCell* const map = asMapCell(frame[op->slot]);
  Slot key = latest;
  Slot amount = latest;
  if (fetch<A>(op->a, frame, machine, key) && fetch<B>(op->b, frame, machine, amount) && map != nullptr &&
      map->holders == 1 && (!StringKeys || key != 0)) [[likely]] {
    uint32_t* const bucket = probeForSameSlot<StringKeys>(map, key);
    if (*bucket != 0) [[likely]] {
      Slot& value = map->entries()[*bucket - 1].value;
      if (arithmetic::IntAdd::apply(value, amount, amount)) [[likely]] {
        value = amount;
        PBML_NEXT;
      }
    } else if (!StringKeys && key != kNull && map->size != map->capacity) {
      appendEntry<false>(map, bucket, {key, amount});
      PBML_NEXT;
    }
  }
  PBML_HAND_OVER_MODES(A, B, addToMapValueSlowly);
}

}  // namespace

PBML_OP(mapContains) {
  latestFloat = 0;
  PBML_YIELD(static_cast<Slot>(findEntryInline(frame[op->a.first], frame[op->b.first]) != nullptr));
}

PBML_OP(storeMapValue) {
  // In `stock[item] -= 1`, the read has just found the entry.
  const Slot map = frame[op->slot];
  if (map == 0 || asCell(map)->holders != 1 || asCell(map)->holdsCells) PBML_HAND_OVER(slow<putMapValue>);
  const std::span<MapEntry> entries = entriesOf(map);
  const size_t position =
      (std::bit_cast<uintptr_t>(machine.latestEntry) - std::bit_cast<uintptr_t>(entries.data())) / sizeof(MapEntry);
  if (position >= entries.size() || entries[position].key != frame[op->a.first]) PBML_HAND_OVER(slow<putMapValue>);
  entries[position].value = frame[op->b.first];
  PBML_NEXT;
}

PBML_OP(mapValue) {
  const MapEntry* const entry = findEntryInline(frame[op->a.first], frame[op->b.first]);
  if (entry == nullptr && op->b.second != 0) PBML_HAND_OVER(slow<zeroOfMissingKey>);
  machine.latestEntry = entry;
  latestFloat = 0;
  PBML_YIELD(entry == nullptr ? 0 : entry->value);
}

OpHandler addToMapValue(bool stringKeys, Mode a, Mode b) {
  return forModes(a, b, [&](auto first, auto second) -> OpHandler {
    constexpr Mode kKey = decltype(first)::value;
    constexpr Mode kAmount = decltype(second)::value;
    return stringKeys ? addToMapValueFrom<true, kKey, kAmount> : addToMapValueFrom<false, kKey, kAmount>;
  });
}

}  // namespace pbml::vm::ops
