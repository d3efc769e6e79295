#include <cstddef>
#include <utility>

#include "vm/native/x86/emitter.hpp"

namespace pbml::vm::native {

const x86::Reg& Emitter::registerOf(Activation& activation, ir::SlotId slot) {
  x86::Reg& held = activation.registers[slot];
  if (held.isValid()) return held;
  if (activation.code.slots[slot].type == kFloatType) return held = cc_.newXmm();
  return held = cc_.newInt64();
}

x86::Mem Emitter::homeOf(const Activation& activation, ir::SlotId slot) const {
  return x86::qword_ptr(frame_,
                        static_cast<int32_t>((activation.base + activation.code.slots[slot].home) * sizeof(Slot)));
}

x86::Gp Emitter::frameOf(const Activation& activation, uint32_t offset) {
  const x86::Gp frame = cc_.newInt64();
  cc_.lea(frame, x86::ptr(frame_, static_cast<int32_t>((activation.base + offset) * sizeof(Slot))));
  return frame;
}

x86::Gp Emitter::constant(Slot bits) {
  const x86::Gp value = cc_.newInt64();
  cc_.mov(value, bits);
  return value;
}

x86::Gp Emitter::copyOf(const x86::Gp& value) {
  const x86::Gp copy = cc_.newInt64();
  cc_.mov(copy, value);
  return copy;
}

void Emitter::move(const asmjit::Operand& to, const asmjit::Operand& from) {
  const bool toFloat = x86::Reg::isXmm(to);
  const bool fromFloat = x86::Reg::isXmm(from);
  if (to == from) return;
  if (toFloat && from.isImm())
    return move(to, cc_.newInt64Const(asmjit::ConstPoolScope::kLocal, from.as<asmjit::Imm>().value()));
  if (!toFloat && !fromFloat) return void(cc_.emit(x86::Inst::kIdMov, to, from));
  if (fromFloat && x86::Reg::isGp(to)) {
    // Some releases of AsmJit encode this wrongly if the source has been spilt, which a fresh copy has not.
    const x86::Xmm fresh = cc_.newXmm();
    cc_.movapd(fresh, from.as<x86::Xmm>());
    return void(cc_.movq(to.as<x86::Gp>(), fresh));
  }
  cc_.emit(toFloat && fromFloat ? x86::Inst::kIdMovapd : x86::Inst::kIdMovq, to, from);
}

void Emitter::define(Activation& activation, ir::SlotId id, const asmjit::Operand& value) {
  if (id == kNone) return;
  move(registerOf(activation, id), value);
  if (activation.code.slots[id].holding == ir::Holding::Owned) move(homeOf(activation, id), registerOf(activation, id));
  rows_.erase(id);
}

asmjit::Operand Emitter::valueOf(const ir::Input& value) {
  if (value.isConstant()) return asmjit::imm(value.bits);
  if (value.isSlot()) return registerOf(*site_.in, value.slot);
  return locate(value);
}

x86::Gp Emitter::slot(ir::SlotId id) { return integer(site_.in->code.inputOf(id)); }

x86::Gp Emitter::integer(const ir::Input& value) {
  const asmjit::Operand operand = valueOf(value);
  if (x86::Reg::isGp(operand)) return operand.as<x86::Gp>();
  const x86::Gp loaded = cc_.newInt64();
  move(loaded, operand);
  return loaded;
}

x86::Xmm Emitter::real(const ir::Input& value) {
  const asmjit::Operand operand = valueOf(value);
  if (x86::Reg::isXmm(operand)) return operand.as<x86::Xmm>();
  const x86::Xmm loaded = cc_.newXmm();
  move(loaded, operand);
  return loaded;
}

asmjit::Operand Emitter::integerOperand(const ir::Input& value) {
  if (value.isConstant() && std::in_range<int32_t>(value.bits)) return asmjit::imm(value.bits);
  return integer(value);
}

x86::Gp Emitter::rowOf(ir::SlotId object) {
  if (object == 0 && site_.in->selfRow.isValid()) return site_.in->selfRow;
  if (const auto known = rows_.find(object); known != rows_.end()) return known->second;
  const x86::Gp row = copyOf(slot(object));
  cc_.test(row, row);
  cc_.jz(failure());
  cc_.and_(row.r32(), kRowLimit - 1);
  return rows_[object] = row;
}

x86::Mem Emitter::cellOf(ColumnId column, const x86::Gp& row) {
  const x86::Gp values = cc_.newInt64();
  cc_.mov(values, x86::qword_ptr(columns_, static_cast<int32_t>(column * sizeof(Slot*))));
  return x86::qword_ptr(values, row, 3);
}

x86::Mem Emitter::itemOf(ir::SlotId list, ir::SlotId index, const Label& otherwise) {
  const x86::Gp cell = slot(list);
  const x86::Gp size = cc_.newInt64();
  cc_.test(cell, cell);
  cc_.jz(otherwise);
  cc_.mov(size.r32(), x86::dword_ptr(cell, offsetof(Cell, size)));
  cc_.cmp(slot(index), size);
  cc_.jae(otherwise);
  return x86::qword_ptr(cell, slot(index), 3, sizeof(Cell));
}

x86::Mem Emitter::locate(const ir::Input& read) {
  if (read.kind == ir::Input::Kind::Attribute) return cellOf(read.part, rowOf(read.slot));
  if (read.kind == ir::Input::Kind::Item) return itemOf(read.slot, read.part, failure());
  PBML_ASSERT(read.kind == ir::Input::Kind::Field, "Only a fused read lies in memory.");
  return x86::qword_ptr(slot(read.slot), static_cast<int32_t>(sizeof(Cell) + read.part * sizeof(Slot)));
}

}  // namespace pbml::vm::native
