#include "vm/ir/inputs.hpp"

#include <array>
#include <utility>

#include "core/debug/assert.hpp"

namespace pbml::vm::ir {

namespace {

constexpr std::array<std::pair<Operation, Operation>, 6> kOpposites{
    {{Operation::IntEqual, Operation::IntNotEqual},
     {Operation::IntLess, Operation::IntGreaterEqual},
     {Operation::IntGreater, Operation::IntLessEqual},
     {Operation::FloatEqual, Operation::FloatNotEqual},
     {Operation::FloatLess, Operation::FloatGreaterEqual},
     {Operation::FloatGreater, Operation::FloatLessEqual}}};

}  // namespace

Operation oppositeOf(Operation comparison) {
  for (const auto& [one, other] : kOpposites) {
    if (comparison == one) return other;
    if (comparison == other) return one;
  }
  return comparison;
}

bool isComparison(Operation operation) { return oppositeOf(operation) != operation; }

bool isBinary(Operation operation) {
  const auto row = static_cast<size_t>(operation);
  if (row >= kOpcodes.size()) return false;
  const std::string_view inputs = kOpcodes.at(row).inputs;
  return inputs == "int left, int right" || inputs == "plain left, plain right" || inputs == "float left, float right";
}

Placement placementOf(const Instruction& instruction, size_t input) {
  if (isComparison(instruction.operation) && input == 0) return Placement::AnySlot;
  if (isBinary(instruction.operation)) return Placement::Anywhere;
  switch (instruction.operation) {
    case Operation::Copy:
    case Operation::Branch:
    case Operation::CountIf:
    case Operation::ReturnValue:
    case Operation::IntMin:
    case Operation::IntMax:
    case Operation::StoreField:
    case Operation::PushItem:
    case Operation::AddToMapValue: return Placement::Anywhere;
    case Operation::StoreItem:
    case Operation::WriteToLane: return input == 0 ? Placement::AnySlot : Placement::Anywhere;
    case Operation::AppendText:
    case Operation::AppendList: return input == 0 ? Placement::Home : Placement::AnySlot;
    case Operation::SortByKeys:
    case Operation::LoadStatValue:
    case Operation::EffectsOnKey:
    case Operation::StoreAttribute:
    case Operation::AssignJoined:
    case Operation::Goto:
    case Operation::Destroy: return Placement::Home;
    default: return info(instruction.operation).inputs.repeats() ? Placement::Home : Placement::AnySlot;
  }
}

Use useOf(const Instruction& instruction, size_t input) {
  PBML_ASSERT(input < instruction.inputs.size(), "The instruction has that input.");
  switch (instruction.operation) {
    case Operation::Call:
    case Operation::CallMethod:
    case Operation::CallOnSelf: return Use::GivesAway;
    case Operation::Move:
    case Operation::Release:
    case Operation::ReturnValue: return Use::Consumes;
    case Operation::AppendText:
    case Operation::AppendList: return input == 0 ? Use::Consumes : Use::Borrows;
    case Operation::AssignJoined:
    case Operation::StoreJoinedPart: return input + 2 == instruction.inputs.size() ? Use::MayEmpty : Use::Borrows;
    default: return Use::Borrows;
  }
}

}  // namespace pbml::vm::ir
