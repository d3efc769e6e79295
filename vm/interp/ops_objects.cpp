#include <algorithm>

#include <fmt/format.h>
#include <span>
#include "vm/interp/ops.hpp"
#include "vm/interp/stats.hpp"
#include "vm/value/string.hpp"
#include "vm/value/struct.hpp"
#include "vm/world/children.hpp"
#include "vm/world/scrubber.hpp"

namespace pbml::vm::ops {
namespace {

Ref readFrom(const Op& op, const Slot* frame, const Machine& machine) {
  const Ref object = frame[op.a.first];
  if (object == kNull) throw nullReference("read", machine.state.program.members[op.b.first].name);
  return object;
}

void explainRead(const Op& op, Slot* frame, Machine& machine) { readFrom(op, frame, machine); }

ColumnId columnRead(const Op& op, Ref object, const Machine& machine) {
  return machine.linked.members[op.b.first].columnOf(machine.world.classOf(object));
}

/// An `Effect` of the library.
Slot effectRecord(const Program& program, const FeltEffect& felt) {
  const Effect& effect = *felt.effect;
  const std::string& name = program.members[effect.stat].name;
  const Local stat(makeString(felt.key ? fmt::format("{}[{}]", name, *felt.key) : name));
  const Local range(makeString(program.rangeName(effect.range)));
  const Local symbol(makeString(effect.op == EffectOp::Assign ? "=" : effect.op == EffectOp::Add ? "+" : "%"));
  return vm::makeStruct(program, program.structs.front(), std::array{felt.source, *stat, *range, *symbol, felt.amount});
}

Slot effectRecords(Machine& machine, const EffectQuery& query, Ref object, std::optional<Slot> key) {
  requireObject(object, "list", "effects");
  const ClassId type = machine.world.classOf(object);
  std::vector<FeltEffect> felt;
  if (query.stat != kNone) {
    listEffects(machine, machine.linked.members[query.stat].columnOf(type), object, key, felt);
  } else {
    for (const ColumnId column : machine.linked.layout[type].columns) listEffects(machine, column, object, key, felt);
  }
  sortEffects(felt);
  Local records;
  for (const FeltEffect& effect : felt) {
    const bool wanted =
        query.ranges.empty() || std::ranges::find(query.ranges, effect.effect->range) != query.ranges.end();
    if (effect.active && wanted) vm::pushItem(*records, *Local(effectRecord(machine.state.program, effect)), true);
  }
  return records.take();
}

}  // namespace

PBML_OP(loadMember) {
  const Ref object = frame[op->a.first];
  if (object == kNull) [[unlikely]]
    PBML_HAND_OVER(slow<explainRead>);
  frame[op->slot] = machine.columns[columnRead(*op, object, machine)][rowOf(object)];
  PBML_NEXT;
}

PBML_OP(loadOwner) {
  const Ref object = frame[op->a.first];
  if (object == kNull) [[unlikely]]
    PBML_HAND_OVER(slow<explainRead>);
  frame[op->slot] = machine.world.ownerOf(object);
  PBML_NEXT;
}

void loadAssignedCell(const Op& op, Slot* frame, Machine& machine) {
  const Ref object = readFrom(op, frame, machine);
  frame[op.slot] = retain(machine.world.at(columnRead(op, object, machine), object));
}

void loadStat(const Op& op, Slot* frame, Machine& machine) {
  const Ref object = readFrom(op, frame, machine);
  machine.top = frame + op.extra;
  frame[op.slot] = readStat(machine, columnRead(op, object, machine), object);
}

void loadStatValue(const Op& op, Slot* frame, Machine& machine) {
  const Ref object = frame[op.extra];
  requireObject(object, "read", machine.state.program.members[op.b.first].name);
  machine.top = frame + op.extra + 2;
  frame[op.slot] = readStatValue(machine, columnRead(op, object, machine), object, frame[op.extra + 1]);
}

void noteRead(const Op& op, Slot* frame, Machine& machine) {
  const Ref object = readFrom(op, frame, machine);
  if (Observer* observer = machine.state.options.observer; observer != nullptr && machine.journal != nullptr) {
    observer->readAssignable(object, machine.linked.layout.columns()[columnRead(op, object, machine)].field,
                             machine.spanOf(&op));
  }
}

void loadId(const Op& op, Slot* frame, Machine& machine) {
  requireObject(frame[op.a.first], "read", "id");
  frame[op.slot] = machine.world.numberOf(frame[op.a.first]);
}

PBML_OP(round) {
  frame[op->slot] = machine.state.progress.round;
  PBML_NEXT;
}

void all(const Op& op, Slot* frame, Machine& machine) { frame[op.slot] = machine.state.objectLists.all(op.b.first); }

void children(const Op& op, Slot* frame, Machine& machine) {
  requireObject(frame[op.a.first], "call", "children");
  Local found;
  forEachChildrenOfClass(machine.world, frame[op.a.first], op.b.first, [&](std::span<const Ref> ofClass) {
    appendItems(*found, ofClass, false);
    const std::span<Ref> merged = itemsOf(*found);
    std::inplace_merge(merged.begin(), merged.end() - static_cast<ptrdiff_t>(ofClass.size()), merged.end());
  });
  frame[op.slot] = found.take();
}

void has(const Op& op, Slot* frame, Machine& machine) {
  requireObject(frame[op.a.first], "call", "has");
  bool found = false;
  forEachChildrenOfClass(machine.world, frame[op.a.first], op.b.first,
                         [&](std::span<const Ref> /*ofClass*/) { found = true; });
  frame[op.slot] = static_cast<Slot>(found);
}

void enclosing(const Op& op, Slot* frame, Machine& machine) {
  requireObject(frame[op.a.first], "call", "enclosing");
  frame[op.slot] = machine.world.enclosing(frame[op.a.first], op.b.first);
}

PBML_OP(cast) {
  const Ref object = frame[op->a.first];
  frame[op->slot] = machine.state.program.isA(machine.world.classOf(object), op->b.first) ? object : kNull;
  PBML_NEXT;
}

void effects(const Op& op, Slot* frame, Machine& machine) {
  machine.top = frame + op.extra;
  frame[op.slot] = effectRecords(machine, op.b.pointee<EffectQuery>(), frame[op.a.first], std::nullopt);
}

void effectsOnKey(const Op& op, Slot* frame, Machine& machine) {
  machine.top = frame + op.extra + 2;
  frame[op.slot] = effectRecords(machine, op.b.pointee<EffectQuery>(), frame[op.extra], frame[op.extra + 1]);
}

void scrub(const Op& op, Slot* frame, Machine& machine) {
  Scrubber(machine.linked, machine.world).scrub(static_cast<TypeId>(op.extra), frame[op.slot]);
}

}  // namespace pbml::vm::ops
