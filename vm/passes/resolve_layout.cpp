#include "core/library/natives.hpp"
#include "vm/passes/passes.hpp"

namespace pbml::vm {

namespace {

void resolveRead(const Linked& linked, ir::Instruction& read) {
  const bool isModified = read.is(ir::Operation::LoadAttribute);
  bool isStat = false;
  bool isOwner = false;
  bool isAssigned = false;
  linked.forEachColumn(read.first, [&](ColumnId column) {
    isStat = isStat || (isModified && linked.columns[column].feelsEffects());
    isOwner = isModified && linked.layout.columns()[column].field == kOwnerField;
    isAssigned = isAssigned || linked.columns[column].assignedImmediately;
  });
  read.isObserved = isAssigned && linked.options.observable;
  const ColumnId column = linked.members[read.first].soleColumn;
  if (isStat) {
    read.operation = ir::Operation::LoadStat;
  } else if (isAssigned && linked.program.types[linked.program.members[read.first].type].onHeap()) {
    // An assigned cell is not frozen until the commit, and the next assignment may let go of it.
    read.operation = ir::Operation::LoadAssignedCell;
  } else if (column == kNone) {
    read.operation = isOwner ? ir::Operation::LoadOwner : ir::Operation::LoadMember;
  } else {
    read.operation = ir::Operation::LoadColumn;
    read.second = isOwner ? linked.layout[linked.layout.columns()[column].owner].effectiveOwner : column;
  }
}

bool mayDriveGame(const Linked& linked, const ir::Instruction& instruction) {
  if (instruction.is(ir::Operation::CallNative)) return kNatives.at(instruction.first).conduct == Conduct::DrivesGame;
  if (!instruction.is(ir::Operation::Call) && !instruction.is(ir::Operation::CallMethod)) return false;
  bool drives = false;
  linked.forEachCallee({static_cast<Opcode>(instruction.operation), instruction.first, 0, {}},
                       [&](FunctionId callee) { drives = drives || linked.routines[callee].reach.drivesGame; });
  return drives;
}

}  // namespace

void resolveLayout(const Linked& linked, ir::Code& code) {
  for (ir::Block& block : code.blocks) {
    for (ir::Instruction& instruction : block.instructions) {
      for (ir::Input& input : instruction.inputs) {
        if (input.isConstant() && input.part != kNone) input.bits = linked.constants[input.part];
      }
      if (instruction.is(ir::Operation::LoadAttribute) || instruction.is(ir::Operation::LoadBase))
        resolveRead(linked, instruction);
      if (instruction.is(ir::Operation::World)) {
        instruction.operation = ir::Operation::Copy;
        instruction.inputs = {ir::Input::constant(kAnyObjectType, linked.layout.worldRef())};
      }
      instruction.drivesGame = mayDriveGame(linked, instruction);
    }
  }
}

}  // namespace pbml::vm
