#include "core/library/natives.hpp"
#include "vm/passes/passes.hpp"

namespace pbml::vm {

namespace {

class Specializer {
 public:
  Specializer(const Linked& linked, ir::Code& code)
      : linked_(linked), program_(linked.program), code_(code), isSelf_(code.slots.size()) {}

  void run() {
    for (ir::Block& block : code_.blocks) {
      for (ir::Instruction& instruction : block.instructions) specialize(std::move(instruction));
      block.instructions = std::exchange(rewritten_, {});
    }
  }

 private:
  using Operation = ir::Operation;

  void specialize(ir::Instruction instruction) {
    switch (instruction.operation) {
      case Operation::Copy:
        if (code_.source->hasSelf && instruction.inputs.front().is(0) && code_.isTemporary(instruction.result)) {
          isSelf_[instruction.result] = !code_.slots[instruction.result].isJoin;
        }
        break;
      case Operation::CallMethod:
        if (isSelf_[instruction.inputs.front().slot] && linked_.members[instruction.first].soleRoutine != nullptr) {
          instruction.operation = Operation::CallOnSelf;
        }
        break;
      case Operation::CallNative: specializeNative(instruction); break;
      case Operation::CallMutator: specializeMutator(instruction); break;
      case Operation::StorePart: specializeStore(instruction); break;
      case Operation::Write: specializeWrite(instruction); break;
      default: break;
    }
    rewritten_.push_back(std::move(instruction));
  }

  void specializeNative(ir::Instruction& call) {
    const bool isOnInts = call.second == kIntType;
    switch (static_cast<Native>(call.first)) {
      case Native::listSize:
      case Native::mapSize: call.operation = Operation::Size; return;
      case Native::listIsEmpty:
      case Native::mapIsEmpty:
      case Native::stringIsEmpty: return compareSizeWithZero(call);
      case Native::mapContains: call.operation = Operation::MapContains; return;
      case Native::mathSqrt: call.operation = Operation::SquareRoot; return;
      case Native::mathAbs:
        call.operation = isOnInts ? Operation::IntAbs : Operation::BitAnd;
        if (!isOnInts) call.inputs.push_back(ir::Input::constant(kIntType, INT64_MAX));
        return;
      case Native::mathMin:
        if (isOnInts) call.operation = Operation::IntMin;
        return;
      case Native::mathMax:
        if (isOnInts) call.operation = Operation::IntMax;
        return;
      case Native::gameRound: call.operation = Operation::Round; return;
      default: return;
    }
  }

  void compareSizeWithZero(ir::Instruction& call) {
    ir::Instruction& size = rewritten_.emplace_back(call);
    size.operation = Operation::Size;
    size.result = code_.addTemporary(kIntType, code_.slots[call.result].home);
    call.operation = Operation::IntEqual;
    call.inputs = {code_.inputOf(size.result), ir::Input::constant(kIntType, 0)};
  }

  void specializeMutator(ir::Instruction& call) const {
    const bool isPush =
        static_cast<Native>(call.first) == Native::listPush && program_.places[call.second].path.empty();
    if (isPush && !code_.isCell(call.inputs.front().slot)) call.operation = Operation::PushItem;
  }

  void specializeStore(ir::Instruction& store) const {
    const Place& place = program_.places[store.first];
    if (place.path.size() != 1) return;
    const TypeKind container = program_.types[code_.slots[place.root].type].kind;
    if (container == TypeKind::Map) {
      store.operation = Operation::StoreMapValue;
    } else if (!code_.isCell(store.inputs.back().slot)) {
      store.operation = container == TypeKind::List ? Operation::StoreItem : Operation::StoreField;
      store.first = place.path.front();
    }
  }

  void specializeWrite(ir::Instruction& write) const {
    const MemberRefId member = program_.places[write.first].root;
    const ColumnId column = linked_.members[member].soleColumn;
    if (linked_.options.observable || column == kNone || linked_.columns[column].notesWrites()) return;
    if (!program_.types[program_.members[member].type].onHeap()) write.operation = Operation::WriteToLane;
  }

  const Linked& linked_;
  const Program& program_;
  ir::Code& code_;
  std::vector<bool> isSelf_;
  std::vector<ir::Instruction> rewritten_;
};

}  // namespace

void specialize(const Linked& linked, ir::Code& code) { Specializer(linked, code).run(); }

}  // namespace pbml::vm
