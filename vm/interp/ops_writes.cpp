#include <fmt/format.h>

#include <span>
#include "vm/commit/tree_merge.hpp"
#include "vm/interp/ops.hpp"
#include "vm/link/lanes.hpp"

namespace pbml::vm::ops {
namespace {

/// A key for each step of a path: struct fields from the plan, the rest from the frame.
class PathKeys {
 public:
  PathKeys(const PathPlan& path, const Slot* given) {
    for (const PathStep& step : path.steps) keys_.push_back(step.kind == TypeKind::Struct ? step.field : *given++);
  }
  std::span<const Slot> span() const { return {keys_.data(), keys_.size()}; }

 private:
  fmt::basic_memory_buffer<Slot, 8> keys_;
};

Slot negatedFloat(Slot bits) { return fromFloat(-asFloat(bits)); }

template <bool MarksActors, bool Negated>
[[gnu::always_inline]] inline void appendToLane(const Op& op, Lane& lane, Ref object, Slot value,
                                                const Machine& machine) {
  if (object != machine.self) lane.reachesOthers = true;
  *lane.cursor++ = {MarksActors ? lane.markRow(rowOf(object), machine.actor) : rowOf(object), op.b.first,
                    Negated ? negatedFloat(value) : value};
}

template <bool MarksActors, bool Negated>
void writeToLaneSlowly(const Op& op, Slot* frame, Machine& machine) {
  const Slot value = fetchA(op, frame, machine);
  requireObject(frame[op.slot], "write to", machine.linked.sites[op.b.first].name);
  machine.journal->makeRoom(static_cast<LaneId>(op.extra));
  appendToLane<MarksActors, Negated>(op, machine.lanes[op.extra], frame[op.slot], value, machine);
}

template <bool MarksActors, bool Negated, Mode A>
PBML_OP(writeToLaneFrom) {
  Lane& lane = machine.lanes[op->extra];
  const Ref object = frame[op->slot];
  Slot value = 0;
  if (!fetch<A>(op->a, frame, machine, value) || object == kNull || lane.needsRoom()) [[unlikely]] {
    PBML_HAND_OVER_MODES(A, Mode::Constant, writeToLaneSlowly<MarksActors, Negated>);
  }
  appendToLane<MarksActors, Negated>(*op, lane, object, value, machine);
  PBML_NEXT;
}

void observeWrite(const Machine& machine, const Target& target, const WriteSite& site, Slot value) {
  if (Observer* observer = machine.state.options.observer) {
    const FieldId field = machine.linked.layout.columns()[target.column].field;
    observer->wrote({target.object, field, target.path, site.kind, false, value, site.valueType, site.span});
  }
}

/// Tells whoever else needs to know of a write that is in the journal.
void noteWrite(Machine& machine, const Target& target, const WriteSite& site, Slot value) {
  const ColumnPlan& plan = machine.linked.columns[target.column];
  if (plan.readPending) machine.pendingWrites().add(target, site, value, machine.actor);
  if (plan.mixesSetAndGoto()) {
    const auto setEntry = static_cast<uint32_t>(machine.lanes[plan.lane(LaneKind::Set)].entries().size() - 1);
    machine.journal->stateWrites.push(
        {target.column, rowOf(target.object), machine.actor, site.destination == nullptr ? setEntry : kNone});
  }
  observeWrite(machine, target, site, value);
}

void writeGoto(Machine& machine, const Target& from, const WriteSite& site) {
  const ColumnId to = site.destination->columnOf(machine.world.classOf(from.object));
  machine.journal->write(machine.linked.columns[from.column].lane(LaneKind::Goto), from.object, site.id, to,
                         machine.actor, true);
  noteWrite(machine, from, site, 0);
  noteWrite(machine, {to, from.object}, site, 1);
}

void writeDeep(Machine& machine, const Target& target, const WriteSite& site, Slot value) {
  Journal& journal = *machine.journal;
  const auto keys = static_cast<uint32_t>(journal.operands.size());
  for (size_t depth = 0; depth < target.path.size(); ++depth) {
    const PathStep& step = site.path->steps[depth];
    requireKey(step, target.path[depth]);
    journal.operands.push(step.stringKey ? journal.hold(target.path[depth]) : target.path[depth]);
  }
  if (site.valueOnHeap) journal.hold(value);
  journal.deepWrites.push({&site, target.object, value, machine.actor, target.column, keys});
}

Target assignedTarget(const Op& op, const Slot* frame, const Machine& machine) {
  const Ref object = frame[op.extra];
  requireObject(object, "assign", machine.state.program.members[op.a.first].name);
  return {machine.linked.members[op.a.first].columnOf(machine.world.classOf(object)), object};
}

void observeAssignment(const Op& op, const Target& target, const Machine& machine) {
  Observer* observer = machine.state.options.observer;
  if (observer == nullptr) return;
  const ColumnInfo& column = machine.linked.layout.columns()[target.column];
  observer->wrote({target.object,
                   column.field,
                   {},
                   WriteKind::Set,
                   true,
                   machine.world.at(target.column, target.object),
                   column.type,
                   machine.spanOf(&op)});
}

}  // namespace

OpHandler writeToLane(LaneKind kind, bool negated, Mode a) {
  return forMode(a, [&](auto mode) -> OpHandler {
    constexpr Mode kMode = decltype(mode)::value;
    if (kind == LaneKind::Set) return writeToLaneFrom<true, false, kMode>;
    return negated ? writeToLaneFrom<false, true, kMode> : writeToLaneFrom<false, false, kMode>;
  });
}

void write(const Op& op, Slot* frame, Machine& machine) {
  const auto& site = op.b.pointee<WriteSite>();
  const Ref object = frame[op.extra];
  requireObject(object, "write to", site.name);
  const PathKeys keys(*site.path, frame + op.extra + 1);
  const Target target{site.member->columnOf(machine.world.classOf(object)), object, keys.span()};
  if (site.destination != nullptr) return writeGoto(machine, target, site);

  const Slot value = frame[op.extra + 1 + site.path->keyCount];
  if (machine.linked.layout.columns()[target.column].onHeap) {
    writeDeep(machine, target, site, value);
  } else {
    const LaneKind kind = laneKindOf(site.kind, site.path->type);
    const bool negated = kind == LaneKind::Add && site.kind == WriteKind::DecBy;
    machine.journal->write(machine.linked.columns[target.column].lane(kind), object, site.id,
                           negated ? negatedFloat(value) : value, machine.actor, kind == LaneKind::Set);
  }
  noteWrite(machine, target, site, value);
}

void pending(const Op& op, Slot* frame, Machine& machine) {
  const Ref object = frame[op.extra];
  requireObject(object, "read", machine.state.program.members[op.a.first].name);
  const auto& path = op.b.pointee<PathPlan>();
  const PathKeys keys(path, frame + op.extra + 1);
  const ColumnId column = machine.linked.members[op.a.first].columnOf(machine.world.classOf(object));
  Slot value = TreeMerge(machine.state, machine.pendingWrites(), nullptr).pending({column, object, keys.span()}, path);
  if (value == kNull && machine.linked.layout.columns()[column].field == kOwnerField) {
    const Ref parent = machine.world.parentOf(object);
    if (parent != kNull) value = machine.world.ownerOf(parent);
    if (machine.world.classOf(object) == kPlayerClass) value = object;
  }
  frame[op.slot] = value;
}

void assign(const Op& op, Slot* frame, Machine& machine) {
  const Target target = assignedTarget(op, frame, machine);
  const Slot value = frame[op.extra + 1];
  Local held(machine.linked.layout.columns()[target.column].onHeap ? retain(value) : 0);
  machine.state.immediates.assign(target.column, target.object, value);
  held.take();
  observeAssignment(op, target, machine);
}

void assignJoined(const Op& op, Slot* frame, Machine& machine) {
  const Target target = assignedTarget(op, frame, machine);
  const Program& program = machine.state.program;
  const std::span<const Slot> added = itemsOf(frame[op.extra + 2]);
  Immediates& immediates = machine.state.immediates;
  Local list(std::exchange(frame[op.extra + 1], 0));
  if (*list == machine.world.at(target.column, target.object) && *list != frame[op.extra + 2]) {
    // The column holds it too, so giving up this count frees nothing.
    const Slot same = list.take();
    release(same);
    if (immediates.tryAppend(target.column, target.object, added)) return observeAssignment(op, target, machine);
    *list = retain(same);
  }
  appendItems(*list, added, program.types[program.types[program.members[op.a.first].type].element].onHeap());
  immediates.assign(target.column, target.object, *list);
  list.take();
  observeAssignment(op, target, machine);
}

void create(const Op& op, Slot* frame, Machine& machine) {
  const auto& construction = op.a.pointee<Construction>();
  const Ref object = machine.state.immediates.create(construction.type, construction.fields, frame + op.extra);
  machine.state.immediates.createDevices(object);
  frame[op.slot] = object;
}

// NOLINTNEXTLINE(readability-non-const-parameter): every slow body has this signature
void destroy(const Op& op, Slot* frame, Machine& machine) {
  const Ref object = frame[op.extra];
  if (object == kNull) return;
  if (machine.world.classOf(object) <= kPlayerClass) {
    throw Fault({Code::ReadOnly,
                 {},
                 fmt::format("{} cannot be destroyed", machine.world.describe(object)),
                 {},
                 Fix{"use `Game::removePlayer` to put a player out of the game, and `Game::end` to end it"}});
  }
  machine.journal->destroyed.push(object);
}

void emit(const Op& op, Slot* frame, Machine& machine) {
  const Program& program = machine.state.program;
  const std::vector<TypeId>& parameters = program.events[op.a.first].parameters;
  const std::span<const Slot> arguments(frame + op.extra, parameters.size());
  const auto& range = op.b.pointee<Range>();
  Ref anchor = frame[op.extra + parameters.size()];
  if (const Event& event = program.events[op.a.first]; event.isQuestion) {
    requireObject(arguments.front(), "ask", event.name);
    requireObject(anchor, "ask", event.name);
  }
  if (range.kind == RangeKind::World) anchor = machine.linked.layout.worldRef();
  if (range.kind == RangeKind::Enclosing) anchor = machine.world.enclosing(anchor, range.type);
  if (range.kind == RangeKind::Player && anchor != kNull) anchor = machine.world.ownerOf(anchor);
  if (Observer* observer = machine.state.options.observer)
    observer->emitted(op.a.first, arguments, machine.spanOf(&op));
  if (anchor == kNull) return;

  Journal& journal = *machine.journal;
  journal.emissions.push({op.a.first, static_cast<uint32_t>(journal.operands.size()), &range, anchor, machine.origin});
  for (size_t i = 0; i < parameters.size(); ++i) {
    journal.operands.push(program.types[parameters[i]].onHeap() ? journal.hold(arguments[i]) : arguments[i]);
  }
}

void observedVote(const Op& op, Slot* /*frame*/, Machine& machine) {
  if (machine.vote == Ballot::NotAllowed) {
    throw Fault({Code::BadVote,
                 {},
                 "only a handler can vote, and this code is not running for one",
                 {},
                 Fix{"set an attribute here, and let a handler vote on it"}});
  }
  machine.vote = static_cast<Ballot>(op.extra);
  if (Observer* observer = machine.state.options.observer)
    observer->voted(static_cast<Vote>(op.extra), machine.spanOf(&op));
}

PBML_OP(vote) {
  if (machine.vote == Ballot::NotAllowed) [[unlikely]]
    PBML_HAND_OVER(slow<observedVote>);
  machine.vote = static_cast<Ballot>(op->extra);
  PBML_NEXT;
}

}  // namespace pbml::vm::ops
