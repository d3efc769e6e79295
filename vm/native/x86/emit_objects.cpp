#include <cstddef>

#include "vm/link/lanes.hpp"
#include "vm/native/x86/emitter.hpp"

namespace pbml::vm::native {

x86::Gp Emitter::classOf(const x86::Gp& object) {
  const x86::Gp type = copyOf(object);
  cc_.shr(type, kRowBits);
  cc_.and_(type, linked_.layout.classOf(~Ref{0}));
  return type;
}

x86::Mem Emitter::cellByClass(const ColumnId* columns, ClassId firstClass, const x86::Gp& object, const x86::Gp& row) {
  const x86::Gp column = classOf(object);
  const x86::Gp table = address(columns);
  cc_.mov(column.r32(), x86::dword_ptr(table, column, 2, -static_cast<int32_t>(firstClass * sizeof(ColumnId))));
  cc_.mov(column, x86::qword_ptr(columns_, column, 3));
  return x86::qword_ptr(column, row, 3);
}

void Emitter::emitLoadMember() {
  const MemberPlan& plan = linked_.members[now().first];
  const x86::Gp row = rowOf(input(0).slot);
  define(now().result, cellByClass(plan.columns.data(), plan.firstClass, integer(input(0)), row));
}

void Emitter::emitLoadOwner() {
  const x86::Gp row = rowOf(input(0).slot);
  define(now().result, cellByClass(linked_.ownerColumns.data(), 0, integer(input(0)), row));
}

void Emitter::emitCast() {
  if (program_.classes.size() > 64) return interpretOp();
  uint64_t members = 0;
  for (const ClassId type : program_.objectTypes[program_.types[now().first].declaration].classes)
    members |= uint64_t{1} << type;
  const x86::Gp object = integer(input(0));
  const x86::Gp result = constant(kNull);
  const x86::Gp set = constant(static_cast<Slot>(members));
  cc_.bt(set, classOf(object));
  cc_.cmovc(result, object);
  define(now().result, result);
}

// This is `ops::writeToLane`.
void Emitter::emitWriteToLane() {
  const auto id = static_cast<LaneId>(site_.op->extra);
  const WriteSite& site = linked_.sites[site_.op->b.first];
  const LaneKind kind = linked_.lanes[id].kind;
  x86::Gp value = integer(input(1));
  const x86::Gp row = rowOf(input(0).slot);
  const x86::Gp lanes = cc_.newInt64();
  const x86::Gp cursor = cc_.newInt64();
  const auto inLane = [&](size_t offset, uint32_t size = 8) {
    return x86::ptr(lanes, static_cast<int32_t>(id * sizeof(Lane) + offset), size);
  };
  const Label done = cc_.newLabel();
  cc_.mov(lanes, inMachine(model_.lanes));
  cc_.mov(cursor, inLane(offsetof(Lane, cursor)));
  cc_.cmp(cursor, inLane(offsetof(Lane, limit)));
  cc_.je(rareCase(done));

  if (!isHandlerLoop_ || site_.in->depth > 0 || !input(0).is(0)) {
    const Label isOwn = cc_.newLabel();
    cc_.cmp(integer(input(0)), inMachine(model_.self));
    cc_.je(isOwn);
    cc_.mov(inLane(offsetof(Lane, reachesOthers), 1), 1);
    cc_.bind(isOwn);
  }
  x86::Gp markedRow = row;
  if (kind == LaneKind::Set) {
    const x86::Gp actor = cc_.newInt64();
    markedRow = copyOf(row);
    cc_.bts(markedRow, std::countr_zero(LaneEntry::kNewActor));
    cc_.mov(actor, inMachine(model_.actor));
    cc_.cmp(actor, inLane(offsetof(Lane, latestActor)));
    cc_.cmove(markedRow, row);
    cc_.mov(inLane(offsetof(Lane, latestActor)), actor);
  }
  if (kind == LaneKind::Add && site.kind == WriteKind::DecBy) cc_.btc(value = copyOf(value), 63);
  cc_.mov(x86::dword_ptr(cursor, offsetof(LaneEntry, markedRow)), markedRow.r32());
  cc_.mov(x86::dword_ptr(cursor, offsetof(LaneEntry, site)), site.id);
  cc_.mov(x86::qword_ptr(cursor, offsetof(LaneEntry, value)), value);
  cc_.add(cursor, sizeof(LaneEntry));
  cc_.mov(inLane(offsetof(Lane, cursor)), cursor);
  cc_.bind(done);
}

void Emitter::emitVote() {
  if (!isHandlerLoop_) {
    cc_.cmp(inMachine(model_.vote), static_cast<int>(Ballot::NotAllowed));
    cc_.je(failure());
  }
  cc_.mov(inMachine(model_.vote), now().first);
}

}  // namespace pbml::vm::native
