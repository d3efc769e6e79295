#include "core/program/stack_effect.hpp"

#include <algorithm>

#include "core/library/natives.hpp"

namespace pbml {
namespace {

constexpr std::array kSignatures = {
#define PBML_OPCODE(name, first, second, inputs, ...) Signature(inputs),
#include "core/program/opcodes.def"
#undef PBML_OPCODE
};

/// How many repeated inputs an operand calls for.
size_t repeatsFor(const Program& program, OperandKind kind, uint32_t operand) {
  switch (kind) {
    case OperandKind::Count: return operand;
    case OperandKind::Function: return program.functions[operand].parameterCount;
    case OperandKind::Member: return program.members[operand].parameterCount;
    case OperandKind::Native: return kNatives.at(operand).parameterCount();
    case OperandKind::Mutator: return kNatives.at(operand).parameterCount() - 1;
    case OperandKind::Place:
    case OperandKind::LocalPlace: {
      const std::vector<uint32_t>& path = program.places[operand].path;
      return static_cast<size_t>(std::count(path.begin(), path.end(), kNone));
    }
    case OperandKind::Construction: return program.constructions[operand].fields.size();
    case OperandKind::Event: return program.events[operand].parameters.size();
    default: return 0;
  }
}

TypeId typeOfOperand(const Program& program, const Function& function, const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  if (row.second == OperandKind::Type) return instruction.second;
  switch (row.first) {
    case OperandKind::Type: return instruction.first;
    case OperandKind::Constant: return program.constants[instruction.first].type;
    case OperandKind::Local: return function.locals[instruction.first];
    case OperandKind::Function: return program.functions[instruction.first].result;
    case OperandKind::Member: return program.members[instruction.first].type;
    case OperandKind::Place: {
      const Place& place = program.places[instruction.first];
      return typeAt(program, program.members[place.root].type, place);
    }
    case OperandKind::Mutator: {
      // One that has a result gives an item of its receiver.
      if (kNatives.at(instruction.first).result == "void") return kVoidType;
      const Place& place = program.places[instruction.second];
      return program.types[typeAt(program, function.locals[place.root], place)].element;
    }
    default: return kVoidType;
  }
}

}  // namespace

const Signature& signatureOf(Opcode opcode) { return kSignatures.at(static_cast<size_t>(opcode)); }

size_t inputCount(const Program& program, const Instruction& instruction) {
  const Signature& signature = signatureOf(instruction.opcode);
  if (!signature.repeats()) return signature.count(0);
  const OpcodeInfo& row = info(instruction.opcode);
  return signature.count(repeatsFor(program, row.first, instruction.first) +
                         repeatsFor(program, row.second, instruction.second));
}

TypeId resultType(const Program& program, const Function& function, const Instruction& instruction, TypeId firstInput) {
  switch (info(instruction.opcode).result) {
    case ResultRule::None: return kVoidType;
    case ResultRule::Int: return kIntType;
    case ResultRule::Float: return kFloatType;
    case ResultRule::Boolean: return kBooleanType;
    case ResultRule::String: return kStringType;
    case ResultRule::Object: return kAnyObjectType;
    case ResultRule::LikeInput: return firstInput;
    case ResultRule::PartOfInput: return program.partType(firstInput, instruction.first);
    case ResultRule::OfOperand: return typeOfOperand(program, function, instruction);
  }
  return kVoidType;
}

TypeId typeAt(const Program& program, TypeId root, const Place& place) {
  for (const uint32_t step : place.path) root = program.partType(root, step);
  return root;
}

}  // namespace pbml
