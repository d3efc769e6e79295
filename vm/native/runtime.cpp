#include "vm/native/runtime.hpp"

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

int64_t tryInsertByInt(Slot map, Slot key, Slot value) noexcept {
  MapCell* const cell = asMapCell(map);
  if (key == kNull || cell->size == cell->capacity) return 0;
  appendEntry<false>(cell, probeForSameSlot<false>(cell, key), {key, value});
  return 1;
}

// NOLINTNEXTLINE(bugprone-exception-escape): Only a map with other holders is copied, which is what can throw.
void eraseFromOwnMap(Slot map, Slot key) noexcept { eraseKey(map, key); }

int64_t areSameText(Slot one, Slot other) noexcept { return static_cast<int64_t>(asText(one) == asText(other)); }

}  // namespace pbml::vm::native
