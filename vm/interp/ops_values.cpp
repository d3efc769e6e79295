#include <algorithm>
#include <numeric>

#include <span>
#include "vm/interp/native_call.hpp"
#include "vm/interp/ops.hpp"
#include "vm/value/compare.hpp"
#include "vm/value/map.hpp"
#include "vm/value/string.hpp"
#include "vm/value/struct.hpp"
#include "vm/world/text.hpp"

namespace pbml::vm::ops {
namespace {

bool holdsCells(const Program& program, TypeId list) { return program.types[program.types[list].element].onHeap(); }

template <Mode A>
[[gnu::noinline]] PBML_OP(destroyAndReplace) {
  destroyLocal(frame[op->slot]);
  fetch<A>(op->a, frame, machine, frame[op->slot]);
  PBML_NEXT;
}

template <Mode A>
PBML_OP(replaceCellFrom) {
  if (releaseIsLast(frame[op->slot])) PBML_HAND_OVER(destroyAndReplace<A>);
  fetch<A>(op->a, frame, machine, frame[op->slot]);
  PBML_NEXT;
}

/// Makes each container on the way to a part of a local one that may be changed, and gives the part.
Slot& locate(const Machine& machine, Slot& local, const PathPlan& path, const Slot* keys) {
  Slot* place = &local;
  for (const PathStep& step : path.steps) {
    const Slot key = step.kind == TypeKind::Struct ? step.field : *keys++;
    if (step.kind != TypeKind::Map) {
      if (static_cast<uint64_t>(key) >= sizeOf(*place)) throwIndexRange(key, sizeOf(*place));
      place = unshare(*place)->slots() + key;
      continue;
    }
    requireKey(step, key);
    if (*place != 0) unshare(*place);
    MapEntry* entry = findEntry(*place, key);
    if (entry == nullptr) {
      const Program& program = machine.state.program;
      const Slot zero = machine.linked.zeroValue(program.types[step.container].element);
      entry = &insertRaw(*place, MapShape::of(program, step.container), {key, zero});
      if (step.stringKey) retain(key);
    }
    place = &entry->value;
  }
  return *place;
}

void storeItemSlowly(const Op& op, Slot* frame, Machine& machine) {
  const Slot value = fetchA(op, frame, machine);
  const Slot index = frame[op.extra];
  if (static_cast<uint64_t>(index) >= sizeOf(frame[op.slot])) throwIndexRange(index, sizeOf(frame[op.slot]));
  unshare(frame[op.slot])->slots()[index] = value;
}

template <Mode A>
PBML_OP(storeItemFrom) {
  Cell* const list = asCell(frame[op->slot]);
  const auto index = static_cast<uint64_t>(frame[op->extra]);
  Slot value = 0;
  if (!fetch<A>(op->a, frame, machine, value) || list == nullptr || list->holders != 1 || index >= list->size)
      [[unlikely]] {
    PBML_HAND_OVER_MODES(A, Mode::Constant, storeItemSlowly);
  }
  list->slots()[index] = value;
  PBML_NEXT;
}

void storeFieldSlowly(const Op& op, Slot* frame, Machine& machine) {
  const Slot value = fetchA(op, frame, machine);
  unshare(frame[op.slot])->slots()[op.extra] = value;
}

template <Mode A>
PBML_OP(storeFieldFrom) {
  Cell* const record = asCell(frame[op->slot]);
  Slot value = 0;
  if (!fetch<A>(op->a, frame, machine, value) || record->holders != 1) [[unlikely]]
    PBML_HAND_OVER_MODES(A, Mode::Constant, storeFieldSlowly);
  record->slots()[op->extra] = value;
  PBML_NEXT;
}

void pushItemSlowly(const Op& op, Slot* frame, Machine& machine) {
  vm::pushItem(frame[op.slot], fetchA(op, frame, machine), false);
}

template <Mode A>
PBML_OP(pushItemFrom) {
  Cell* const list = asCell(frame[op->slot]);
  Slot value = 0;
  if (!fetch<A>(op->a, frame, machine, value) || list == nullptr || list->holders != 1 || list->size == list->capacity)
      [[unlikely]] {
    PBML_HAND_OVER_MODES(A, Mode::Constant, pushItemSlowly);
  }
  list->slots()[list->size++] = value;
  PBML_NEXT;
}

}  // namespace

PBML_OP(copyCell) {
  frame[op->slot] = retain(frame[op->a.first]);
  PBML_NEXT;
}

OpHandler replaceCell(Mode a) {
  return a == Mode::Constant ? replaceCellFrom<Mode::Constant> : replaceCellFrom<Mode::Frame>;
}

void valueEqual(const Op& op, Slot* frame, Machine& machine) {
  const auto type = static_cast<TypeId>(op.extra);
  const Slot a = frame[op.a.first];
  const Slot b = frame[op.b.first];
  frame[op.slot] =
      static_cast<Slot>(type == kStringType ? asText(a) == asText(b) : equalValues(machine.state.program, type, a, b));
}

PBML_OP(stringCompare) {
  frame[op->slot] = std::clamp(asText(frame[op->a.first]).compare(asText(frame[op->b.first])), -1, 1);
  PBML_NEXT;
}

void appendAsText(const Op& op, Slot* frame, Machine& machine) {
  const auto type = static_cast<TypeId>(op.extra);
  if (type == kStringType) return appendText(frame[op.slot], asText(frame[op.a.first]));
  appendValue(frame[op.slot], machine.world, type, frame[op.a.first]);
}

void appendList(const Op& op, Slot* frame, Machine& machine) {
  appendItems(frame[op.slot], itemsOf(frame[op.a.first]),
              holdsCells(machine.state.program, static_cast<TypeId>(op.extra)));
}

void makeList(const Op& op, Slot* frame, Machine& machine) {
  frame[op.slot] = vm::makeList({frame + op.extra, op.a.second}, holdsCells(machine.state.program, op.a.first));
}

void makeMap(const Op& op, Slot* frame, Machine& machine) {
  const Program& program = machine.state.program;
  const PathStep step{.objectKey = program.types[program.types[op.a.first].key].kind == TypeKind::Object};
  const MapShape shape = MapShape::of(program, op.a.first);
  Local map(makeEmptyMap(shape));
  for (const Slot* pair = frame + op.extra; pair != frame + op.extra + op.a.second; pair += 2) {
    requireKey(step, pair[0]);
    putEntry(*map, shape, pair[0], pair[1]);
  }
  frame[op.slot] = map.take();
}

void makeStruct(const Op& op, Slot* frame, Machine& machine) {
  const Program& program = machine.state.program;
  frame[op.slot] =
      vm::makeStruct(program, program.structs[program.types[op.a.first].declaration], {frame + op.extra, op.a.second});
}

void makePlainStruct(const Op& op, Slot* frame, Machine& /*machine*/) {
  Cell* const record = allocateCell(CellKind::Struct, op.a.second);
  record->size = op.a.second;
  for (uint32_t field = 0; field < op.a.second; ++field) record->slots()[field] = frame[op.extra + field];
  frame[op.slot] = fromCell(record);
}

void sortByKeys(const Op& op, Slot* frame, Machine& machine) {
  const Program& program = machine.state.program;
  const Slot items = frame[op.extra];
  const std::span<const Slot> keys = itemsOf(frame[op.extra + 1]);
  const TypeId keyType = program.types[op.a.first].element;
  Buffer<MapEntry> pairs;
  pairs.reserve(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) pairs.pushUnchecked({keys[i], itemsOf(items)[i]});
  withOrdering(program, keyType, [&](auto less) {
    std::stable_sort(pairs.begin(), pairs.end(),
                     [&](const MapEntry& a, const MapEntry& b) { return less(a.key, b.key); });
  });
  Local sorted(vm::makeList(itemsOf(items), items != 0 && asCell(items)->holdsCells));
  std::transform(pairs.begin(), pairs.end(), itemsOf(*sorted).begin(), [](const MapEntry& pair) { return pair.value; });
  frame[op.slot] = sorted.take();
}

PBML_OP(size) {
  frame[op->slot] = sizeOf(frame[op->a.first]);
  PBML_NEXT;
}

void storePart(const Op& op, Slot* frame, Machine& machine) {
  const auto& path = op.b.pointee<PathPlan>();
  const Slot value = frame[op.extra + path.keyCount];
  const Slot old = std::exchange(locate(machine, frame[op.slot], path, frame + op.extra), value);
  if (!machine.state.program.types[path.type].onHeap()) return;
  retain(value);
  release(old);
}

void storeJoinedPart(const Op& op, Slot* frame, Machine& machine) {
  const auto& path = op.b.pointee<PathPlan>();
  Slot& part = locate(machine, frame[op.slot], path, frame + op.extra);
  Slot* const operands = frame + op.extra + path.keyCount;
  // If the left operand is the part itself, this leaves it with one holder.
  release(std::exchange(part, std::exchange(operands[0], 0)));
  if (path.type == kStringType) return appendText(part, asText(operands[1]));
  appendItems(part, itemsOf(operands[1]), holdsCells(machine.state.program, path.type));
}

void callMutator(const Op& op, Slot* frame, Machine& machine) {
  const auto& path = op.b.pointee<PathPlan>();
  Slot& target = locate(machine, frame[op.a.second], path, frame + op.extra);
  frame[op.slot] = machine.linked.options.natives[op.a.first](
      {machine, frame + op.extra + path.keyCount, path.type, kNone, &target});
}

OpHandler storeItem(Mode a) {
  return forMode(a, [](auto mode) -> OpHandler { return storeItemFrom<decltype(mode)::value>; });
}

OpHandler storeField(Mode a) {
  return forMode(a, [](auto mode) -> OpHandler { return storeFieldFrom<decltype(mode)::value>; });
}

OpHandler pushItem(Mode a) {
  return forMode(a, [](auto mode) -> OpHandler { return pushItemFrom<decltype(mode)::value>; });
}

}  // namespace pbml::vm::ops
