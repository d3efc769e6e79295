#include "vm/native/runtime.hpp"

#include "vm/value/arithmetic.hpp"
#include "vm/value/map_probe.hpp"

namespace pbml::vm::native {

int64_t runOp(const Op* copy, Slot* frame, Machine& machine, int64_t budget, int64_t depth) noexcept {
  machine.depthLeft -= depth;
  budget = machine.execute(copy, frame, budget, frame[copy[1].slot]);
  machine.depthLeft += depth;
  return budget;
}

void failFrom(const Op* op, Slot* frame, Machine& machine, int64_t budget, int64_t depth) noexcept {
  const bool isFirst = op == machine.linked.routineAt(op).entry;
  machine.depthLeft -= depth;
  [[maybe_unused]] const int64_t left = machine.execute(op, frame, budget, isFirst ? 0 : frame[op[-1].slot]);
  machine.depthLeft += depth;
  PBML_ASSERT(left == kFailed, "Where native code fails, so does the interpreter.");
}

void failOutOfSteps(const Op* op, Slot* frame, Machine& machine) noexcept {
  machine.fail(op, frame, machine.outOfSteps());
}

void unwind(const Op* call, Slot* frame, Machine& machine) noexcept { machine.unwind(call, frame); }

void destroyCell(Slot cell) noexcept { destroyLocal(cell); }

int64_t isLive(const Machine& machine, Ref object) noexcept {
  return static_cast<int64_t>(machine.world.isLive(object));
}

const Slot* findValue(Slot map, Slot key) noexcept {
  const MapEntry* const entry = findEntryInline(map, key);
  return entry == nullptr ? nullptr : &entry->value;
}

template <bool StringKeys>
int64_t tryAddToValue(Slot map, Slot key, Slot amount) noexcept {
  MapCell* const cell = asMapCell(map);
  if (cell == nullptr || cell->holders != 1 || (StringKeys && key == 0)) return 0;
  uint32_t* const bucket = probeForSameSlot<StringKeys>(cell, key);
  if (*bucket == 0) {
    if (StringKeys || key == kNull || cell->size == cell->capacity) return 0;
    appendEntry<false>(cell, bucket, {key, amount});
    return 1;
  }
  Slot& value = cell->entries()[*bucket - 1].value;
  if (!arithmetic::IntAdd::apply(value, amount, amount)) return 0;
  value = amount;
  return 1;
}

template int64_t tryAddToValue<false>(Slot, Slot, Slot) noexcept;
template int64_t tryAddToValue<true>(Slot, Slot, Slot) noexcept;

// NOLINTNEXTLINE(bugprone-exception-escape): Only a map with other holders is copied, which is what can throw.
void eraseFromOwnMap(Slot map, Slot key) noexcept { eraseKey(map, key); }

int64_t areSameText(Slot one, Slot other) noexcept { return static_cast<int64_t>(asText(one) == asText(other)); }

}  // namespace pbml::vm::native
