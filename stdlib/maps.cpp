#include "stdlib/functions.hpp"
#include "vm/value/map.hpp"

namespace pbml::stdlib {
namespace {

Slot listOfParts(Slot map, Slot vm::MapEntry::*part) {
  if (sizeOf(map) == 0) return 0;
  const Local ordered = vm::inKeyOrder(map);
  const bool holdsCells = part == &vm::MapEntry::key ? vm::asCell(map)->stringKeys : vm::asCell(map)->holdsCells;
  Local list(vm::makeEmptyList(sizeOf(map), holdsCells));
  for (const vm::MapEntry& entry : vm::entriesOf(*ordered)) vm::pushItem(*list, entry.*part, holdsCells);
  return list.take();
}

}  // namespace

Slot mapSize(const NativeCall& call) { return listSize(call); }
Slot mapIsEmpty(const NativeCall& call) { return listIsEmpty(call); }
Slot mapContains(const NativeCall& call) { return static_cast<Slot>(vm::findEntry(call[0], call[1]) != nullptr); }
Slot mapKeys(const NativeCall& call) { return listOfParts(call[0], &vm::MapEntry::key); }
Slot mapValues(const NativeCall& call) { return listOfParts(call[0], &vm::MapEntry::value); }
Slot mapClear(const NativeCall& call) { return listClear(call); }

Slot mapErase(const NativeCall& call) {
  vm::eraseKey(*call.target, call[0]);
  return 0;
}

}  // namespace pbml::stdlib
