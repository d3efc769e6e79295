#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "vm/native/x86/emitter.hpp"

namespace pbml::vm::native {

namespace {

std::optional<asmjit::InstId> floatInstructionFor(ir::Operation operation) {
  switch (operation) {
    case ir::Operation::FloatAdd: return x86::Inst::kIdAddsd;
    case ir::Operation::FloatSubtract: return x86::Inst::kIdSubsd;
    case ir::Operation::FloatMultiply: return x86::Inst::kIdMulsd;
    case ir::Operation::FloatDivide: return x86::Inst::kIdDivsd;
    case ir::Operation::SquareRoot: return x86::Inst::kIdSqrtsd;
    default: return std::nullopt;
  }
}

/// The instructions at the front that do nothing but read and compute floats.
std::span<const ir::Instruction> floatRunOf(const ir::Code& code, std::span<const ir::Instruction> instructions) {
  constexpr size_t kLongest = 32;
  instructions = instructions.first(std::min(instructions.size(), kLongest));
  const auto end = std::ranges::find_if_not(instructions, [&](const ir::Instruction& each) {
    return floatInstructionFor(each.operation) ||
           (each.is(ir::Operation::LoadColumn) && each.result != kNone && code.slots[each.result].type == kFloatType);
  });
  return {instructions.begin(), end};
}

/// What is not finite stays so in a sum, a product, a dividend or a root. So a result needs checking only if it goes
/// into none of those.
std::vector<bool> resultsToCheck(std::span<const ir::Instruction> run) {
  std::vector<bool> needsCheck;
  std::map<ir::SlotId, size_t> makers;
  for (const ir::Instruction& link : run) {
    const bool computes = !link.is(ir::Operation::LoadColumn);
    const size_t passedOn = link.is(ir::Operation::FloatDivide) ? 1 : link.inputs.size();
    for (const ir::Input& operand : std::span(link.inputs).first(passedOn)) {
      if (operand.isSlot() && makers.contains(operand.slot)) needsCheck[makers[operand.slot]] = false;
    }
    makers[link.result] = needsCheck.size();
    needsCheck.push_back(computes);
  }
  return needsCheck;
}

}  // namespace

// A run fails as one: the interpreter does it again from its start. So whatever it has read stays as it is until its
// end.
size_t Emitter::emitFloatRun(Instructions instructions) {
  const Instructions run = floatRunOf(site_.in->code, instructions);
  if (run.empty()) return 0;
  chain_ = run;
  const std::vector<bool> needsCheck = resultsToCheck(run);
  std::set<ir::SlotId> read;
  std::map<ir::SlotId, x86::Xmm> heldBack;
  const auto operandOf = [&](const ir::Input& operand) -> asmjit::Operand {
    if (operand.isConstant()) return cc_.newInt64Const(asmjit::ConstPoolScope::kLocal, operand.bits);
    return operand.isSlot() && heldBack.contains(operand.slot) ? heldBack[operand.slot] : valueOf(operand);
  };
  // Zero times a number is zero, and times anything else is not a number, so one test serves for the whole run.
  const bool isChecked = std::ranges::count(needsCheck, true) != 0;
  const x86::Xmm product = cc_.newXmm();
  if (isChecked) cc_.xorps(product, product);
  for (size_t index = 0; index < run.size(); ++index) {
    const ir::Instruction& link = run[index];
    ir::forEachUse(link, [&](ir::SlotId id) { read.insert(id); });
    const bool isHeldBack = link.result == kNone || read.contains(link.result);
    const x86::Xmm result = isHeldBack ? cc_.newXmm() : registerOf(*site_.in, link.result).as<x86::Xmm>();
    if (const std::optional<asmjit::InstId> instruction = floatInstructionFor(link.operation)) {
      move(result, operandOf(link.inputs[0]));
      const asmjit::Operand right = link.inputs.size() == 1 ? asmjit::Operand(result) : operandOf(link.inputs[1]);
      cc_.emit(*instruction, result, right);
    } else {
      move(result, cellOf(link.second, rowOf(link.inputs[0].slot)));
    }
    if (needsCheck[index]) cc_.mulsd(product, result);
    if (isHeldBack) heldBack[link.result] = result;
  }
  if (isChecked) {
    cc_.ucomisd(product, product);
    cc_.jp(failure());
  }
  for (const auto& [id, value] : heldBack) define(id, value);
  return run.size();
}

}  // namespace pbml::vm::native
