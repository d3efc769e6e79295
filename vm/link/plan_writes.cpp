#include <algorithm>

#include "core/library/natives.hpp"
#include "vm/link/lanes.hpp"
#include "vm/link/linked.hpp"

namespace pbml::vm {
namespace {

void openLane(Linked& linked, ColumnId column, LaneKind kind) {
  LaneId& lane = linked.columns[column].lanes[static_cast<size_t>(kind)];
  if (lane != kNone) return;
  lane = static_cast<LaneId>(linked.lanes.size());
  linked.lanes.push_back({column, kind});
}

void noteEmission(Linked& linked, std::vector<std::vector<Range>>& emittedRanges, const Instruction& instruction) {
  const Range& range = linked.program.ranges[instruction.second];
  std::vector<Range>& known = emittedRanges[instruction.first];
  if (range.kind != RangeKind::Enclosing && range.kind != RangeKind::Player) return;
  if (std::find(known.begin(), known.end(), range) == known.end()) known.push_back(range);
}

void noteColumnUse(Linked& linked, const Instruction& instruction) {
  const Program& program = linked.program;
  switch (instruction.opcode) {
    case Opcode::Write: {
      const MemberRefId member = program.places[instruction.first].root;
      const TypeId type = program.members[member].type;
      if (program.types[type].onHeap()) return;
      const LaneKind kind = laneKindOf(static_cast<WriteKind>(instruction.second), type);
      return linked.forEachColumn(member, [&](ColumnId column) {
        openLane(linked, column, kind);
        linked.columns[column].isSet = true;
      });
    }
    case Opcode::Goto:
      linked.forEachColumn(instruction.first, [&](ColumnId column) { openLane(linked, column, LaneKind::Goto); });
      for (const MemberRefId member : {instruction.first, instruction.second}) {
        linked.forEachColumn(member, [&](ColumnId column) {
          openLane(linked, column, LaneKind::Set);
          linked.columns[column].hasGoto = true;
        });
      }
      return;
    case Opcode::StoreAttribute:
      return linked.forEachColumn(instruction.first,
                                  [&](ColumnId column) { linked.columns[column].assignedImmediately = true; });
    case Opcode::Pending:
      return linked.forEachColumn(program.places[instruction.first].root,
                                  [&](ColumnId column) { linked.columns[column].readPending = true; });
    default: return;
  }
}

bool readsStat(const Linked& linked, const Instruction& instruction) {
  if (instruction.opcode != Opcode::LoadAttribute) {
    // A library function may ask what a player sees, which is up to the world's code.
    return instruction.opcode == Opcode::LoadStatValue || instruction.opcode == Opcode::Effects ||
           instruction.opcode == Opcode::EffectsOnKey || instruction.opcode == Opcode::CallNative;
  }
  bool isStat = false;
  linked.forEachColumn(instruction.first,
                       [&](ColumnId column) { isStat = isStat || linked.columns[column].feelsEffects(); });
  return isStat;
}

Reach reachOf(const Linked& linked, const Instruction& instruction) {
  if (info(instruction.opcode).effect == OpcodeEffect::ChangesAtOnce) return {instruction.span, true};
  Reach reach{.keptInOrderBy = {},
              .drivesGame = instruction.opcode == Opcode::CallView,
              .readsStats = readsStat(linked, instruction)};
  if (instruction.opcode != Opcode::CallNative) return reach;
  reach.draws = kNatives[instruction.first].conduct == Conduct::Draws;
  reach.drivesGame = kNatives[instruction.first].conduct == Conduct::DrivesGame;
  return reach;
}

/// Says whether `reach` grew.
bool widen(Reach& reach, const Reach& other) {
  const Reach before = reach;
  if (!reach.inOrder) reach.keptInOrderBy = other.keptInOrderBy;
  reach.inOrder = reach.inOrder || other.inOrder;
  reach.draws = reach.draws || other.draws;
  reach.drivesGame = reach.drivesGame || other.drivesGame;
  reach.readsStats = reach.readsStats || other.readsStats;
  return reach.inOrder != before.inOrder || reach.draws != before.draws || reach.drivesGame != before.drivesGame ||
         reach.readsStats != before.readsStats;
}

void spreadToCallers(Linked& linked, const std::vector<std::vector<FunctionId>>& callers) {
  std::vector<FunctionId> waiting;
  for (const Routine& routine : linked.routines) waiting.push_back(routine.id);
  while (!waiting.empty()) {
    const FunctionId callee = waiting.back();
    waiting.pop_back();
    for (const FunctionId caller : callers[callee]) {
      if (widen(linked.routines[caller].reach, linked.routines[callee].reach)) waiting.push_back(caller);
    }
  }
}

}  // namespace

void planWrites(Linked& linked) {
  std::vector<std::vector<FunctionId>> callers(linked.routines.size());
  std::vector<std::vector<Range>> emittedRanges(linked.program.events.size());
  for (Routine& routine : linked.routines) {
    for (const Instruction& instruction : routine.source->code) {
      noteColumnUse(linked, instruction);
      if (instruction.opcode == Opcode::Emit) noteEmission(linked, emittedRanges, instruction);
      widen(routine.reach, reachOf(linked, instruction));
      linked.forEachCallee(instruction, [&](FunctionId callee) {
        if (callers[callee].empty() || callers[callee].back() != routine.id) callers[callee].push_back(routine.id);
      });
    }
  }
  spreadToCallers(linked, callers);
  for (ListenerPlan& listener : linked.listeners) {
    if (listener.instead) continue;
    for (const Range& range : emittedRanges[listener.event]) {
      listener.directories.emplace_back(range, linked.directoryCount++);
    }
  }
}

}  // namespace pbml::vm
