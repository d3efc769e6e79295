#include "vm/link/flow.hpp"

#include <algorithm>

namespace pbml::vm {
namespace {

bool jumps(const Instruction& instruction) { return info(instruction.opcode).first == OperandKind::Target; }

bool fallsThrough(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  return opcode != Opcode::Jump && opcode != Opcode::Return && opcode != Opcode::ReturnValue &&
         opcode != Opcode::FailAssert && opcode != Opcode::FailRequire;
}

bool usesLocal(const Program& program, const Instruction& instruction, uint32_t local) {
  switch (instruction.opcode) {
    case Opcode::LoadLocal:
    case Opcode::AddToMapValue: return instruction.first == local;
    case Opcode::StorePart: return program.places[instruction.first].root == local;
    case Opcode::CallMutator: return program.places[instruction.second].root == local;
    default: return false;
  }
}

}  // namespace

bool changesLocal(const Program& program, const Instruction& instruction, uint32_t local) {
  if (instruction.opcode == Opcode::StoreLocal) return instruction.first == local;
  return instruction.opcode != Opcode::LoadLocal && usesLocal(program, instruction, local);
}

std::vector<bool> jumpTargets(const Function& function) {
  std::vector<bool> targets(function.code.size() + 1);
  for (const Instruction& instruction : function.code) {
    if (jumps(instruction)) targets[instruction.first] = true;
  }
  return targets;
}

bool isDeadAfter(const Program& program, const Function& function, size_t at, uint32_t local) {
  constexpr int kLookAhead = 200;
  const Instruction& current = function.code[at];
  if (current.opcode != Opcode::LoadLocal && usesLocal(program, current, local)) return false;
  std::vector<size_t> starts;
  const auto follow = [&](size_t start) {
    if (std::find(starts.begin(), starts.end(), start) == starts.end()) starts.push_back(start);
  };
  if (jumps(current)) follow(current.first);
  if (fallsThrough(current)) follow(at + 1);

  int looked = 0;
  for (size_t path = 0; path < starts.size(); ++path) {  // NOLINT(modernize-loop-convert): `starts` grows
    for (size_t next = starts[path]; next < function.code.size(); ++next) {
      const Instruction& instruction = function.code[next];
      if (++looked > kLookAhead || usesLocal(program, instruction, local)) return false;
      if (instruction.opcode == Opcode::StoreLocal && instruction.first == local) break;
      if (jumps(instruction)) follow(instruction.first);
      if (!fallsThrough(instruction)) break;
    }
  }
  return true;
}

}  // namespace pbml::vm
