#include "vm/load/translator.hpp"

#include <algorithm>

#include "vm/link/flow.hpp"

namespace pbml::vm {

Translator::Translator(Linked& linked, Routine& routine)
    : linked_(linked),
      program_(linked.program),
      routine_(routine),
      function_(*routine.source),
      optimize_(linked.options.optimize),
      stack_(program_, routine, optimize_),
      targets_(jumpTargets(function_)) {}

void Translator::translate() {
  declareLocals();
  stack_.emit({ops::prologue, 0, 0, Operand::ofPointer(&routine_)});
  for (size_t next = 0; next < function_.code.size(); next = at_ + 1) {
    at_ = next;
    if (targets_[at_]) arrive();
    advanceTo(next);
    if (reachable_) translateInstruction();
  }
  finish();
}

void Translator::advanceTo(size_t at) {
  at_ = at;
  stack_.moveTo(at);
}

bool Translator::fuse(Opcode opcode) {
  if (!optimize_ || at_ + 1 == function_.code.size() || targets_[at_ + 1] || function_.code[at_ + 1].opcode != opcode)
    return false;
  advanceTo(at_ + 1);
  return true;
}

void Translator::declareLocals() {
  // A loop's variables only borrow, and whether it holds its list is decided when it is entered.
  std::vector<bool> ofLoop(function_.locals.size());
  for (const Instruction& instruction : function_.code) {
    if (instruction.opcode == Opcode::ListEnter) std::fill_n(ofLoop.begin() + instruction.second, 3, true);
    if (instruction.opcode == Opcode::MapEnter) std::fill_n(ofLoop.begin() + instruction.second, 4, true);
  }
  for (uint32_t local = 0; local < function_.locals.size(); ++local) {
    const TypeId type = function_.locals[local];
    if (stack_.onHeap(type) && ofLoop[local]) continue;
    stack_.setHolder(local, stack_.onHeap(type));
    if (stack_.onHeap(type)) routine_.cellLocals.push_back(local);
    const bool scrubbed =
        routine_.reach.drivesGame && !linked_.referents[type].empty() && !(function_.hasSelf && local == 0);
    if (scrubbed) routine_.localsToScrub.push_back(local);
    if ((scrubbed || stack_.onHeap(type)) && local >= function_.parameterCount) routine_.localsToEmpty.push_back(local);
  }
}

void Translator::arrive() {
  Label& label = labels_[at_];
  if (reachable_) {
    stack_.ownAll();
  } else if (label.types) {
    stack_.reset(*label.types);
    reachable_ = true;
  }
  stack_.forgetLatest();
  label.op = routine_.ops.size();
  // A loop in a test may come to an object that an earlier pass has destroyed.
  if (reachable_ && routine_.reach.drivesGame) scrubLocals();
}

void Translator::finish() {
  for (const auto& [op, target] : jumps_) {
    const auto distance = static_cast<ptrdiff_t>(labels_[target].op) - static_cast<ptrdiff_t>(op);
    routine_.ops[op].extra = static_cast<int32_t>(distance * static_cast<ptrdiff_t>(sizeof(Op)));
  }
  std::erase_if(routine_.holds, [](const Hold& hold) { return hold.begin == hold.end; });
  const bool needsPrologue = !routine_.localsToEmpty.empty() || routine_.frameSize > Stack::kSmallFrame;
  routine_.entry = routine_.ops.data() + (needsPrologue ? 0 : 1);
  linked_.routinesByAddress.emplace(routine_.ops.data(), &routine_);
}

const PathPlan& Translator::planPath(TypeId root, const Place& place) {
  PathPlan& plan = linked_.paths.emplace_back();
  plan.type = root;
  for (const uint32_t field : place.path) {
    const Type& container = program_.types[plan.type];
    const TypeKind key = container.kind == TypeKind::Map ? program_.types[container.key].kind : TypeKind::Int;
    plan.steps.push_back({plan.type, container.kind, field, key == TypeKind::String, key == TypeKind::Object});
    if (container.kind != TypeKind::Struct) ++plan.keyCount;
    plan.type = program_.partType(plan.type, field);
  }
  return plan;
}

// NOLINTNEXTLINE(readability-function-size): one line for each opcode
void Translator::translateInstruction() {
  const Opcode opcode = current().opcode;
  const uint32_t first = current().first;
  const uint32_t second = current().second;
  const auto topType = [&] { return stack_[stack_.top()].type; };
  const auto spareSlot = [&] { return static_cast<int32_t>(stack_.placeOf(stack_.size() + 1)); };
  const auto elementType = [&] { return slotOperand(objectTypeOf(program_.types[first].element)); };
  switch (opcode) {
    case Opcode::Constant: return stack_.pushConstant(program_.constants[first].type, linked_.constants[first]);
    case Opcode::LoadLocal: return loadLocal();
    case Opcode::StoreLocal: return stack_.storeLocal(first, stack_.onHeap(function_.locals[first]));
    case Opcode::Pop: stack_.toSlot(stack_.top()); return stack_.discard(1);

    case Opcode::IntAdd:
    case Opcode::IntSubtract:
    case Opcode::IntMultiply:
    case Opcode::IntDivide:
    case Opcode::IntRemainder:
    case Opcode::BitAnd:
    case Opcode::BitOr:
    case Opcode::BitXor:
    case Opcode::ShiftLeft:
    case Opcode::ShiftRight: return binary(opcode, topType());
    case Opcode::FloatAdd:
    case Opcode::FloatSubtract:
    case Opcode::FloatMultiply:
    case Opcode::FloatDivide:
    case Opcode::FloatRemainder: return binary(opcode, kFloatType, Register::Float);
    case Opcode::IntEqual:
    case Opcode::IntNotEqual:
    case Opcode::IntLess:
    case Opcode::IntLessEqual:
    case Opcode::IntGreater:
    case Opcode::IntGreaterEqual:
    case Opcode::FloatEqual:
    case Opcode::FloatNotEqual:
    case Opcode::FloatLess:
    case Opcode::FloatLessEqual:
    case Opcode::FloatGreater:
    case Opcode::FloatGreaterEqual: return comparison(opcode);
    case Opcode::IntNegate: return negate();
    case Opcode::BitNot: return binaryWith(Opcode::BitXor, -1);
    case Opcode::FloatNegate: return binaryWith(Opcode::BitXor, INT64_MIN);
    case Opcode::Not: stack_.pushConstant(kBooleanType, 0); return comparison(Opcode::IntEqual);
    case Opcode::IntToFloat: return intToFloat();

    case Opcode::ValueEqual: return onTwoSlots(slow<ops::valueEqual>, topType(), kBooleanType);
    case Opcode::StringCompare: return onTwoSlots(ops::stringCompare, kStringType, kIntType);
    case Opcode::Concatenate: return concatenate();
    case Opcode::Interpolate: return interpolate(first);
    case Opcode::MakeList: return onPlaces({slow<ops::makeList>, 0, 0, {first, second}}, second, first);
    case Opcode::MakeMap: return onPlaces({slow<ops::makeMap>, 0, 0, {first, 2 * second}}, size_t{2} * second, first);
    case Opcode::MakeStruct: return makeStruct();
    case Opcode::ListItem: return listItem();
    case Opcode::MapValue: return mapValue();
    case Opcode::StructField: return structField();
    case Opcode::SortByKeys:
      return onPlaces({slow<ops::sortByKeys>, 0, 0, {topType(), 2}}, 2, stack_[stack_.top(2)].type);
    case Opcode::StorePart: return storePart();
    case Opcode::AddToMapValue: return addToMapValue();

    case Opcode::Jump: return jump();
    case Opcode::JumpIfFalse: return branchOnValue(false);
    case Opcode::JumpIfTrue: return branchOnValue(true);
    case Opcode::RangeEnter: return enterRange();
    case Opcode::RangeNext: return continueLoop(ops::rangeNext);
    case Opcode::ListEnter: return enterList();
    case Opcode::ListNext: return continueLoop(ops::listNext);
    case Opcode::MapEnter: return enterMap();
    case Opcode::MapNext: return continueLoop(ops::mapNext);
    case Opcode::EndLoop: return endLoop();
    case Opcode::Call: return callFunction();
    case Opcode::CallMethod: return callMethod();
    case Opcode::CallNative: return callNative();
    case Opcode::CallMutator: return callMutator();
    case Opcode::Return: return returnFrom(false);
    case Opcode::ReturnValue: return returnFrom(true);
    case Opcode::FailAssert:
    case Opcode::FailRequire:
      unary(opcode == Opcode::FailAssert ? slow<ops::failAssert> : ops::failRequire, kVoidType);
      stack_.reset({});
      reachable_ = false;
      return;

    case Opcode::World: return stack_.pushConstant(kAnyObjectType, linked_.layout.worldRef());
    case Opcode::LoadAttribute: return loadAttribute(true);
    case Opcode::LoadBase: return loadAttribute(false);
    case Opcode::LoadId: return unary(slow<ops::loadId>, kIntType);
    case Opcode::Pending: return pending();
    case Opcode::All: return stack_.produce({slow<ops::all>, 0, 0, {}, elementType()}, 0, first, Keeping::Needless);
    case Opcode::Children: return unary(slow<ops::children>, first, elementType());
    case Opcode::Has: return unary(slow<ops::has>, kBooleanType, slotOperand(objectTypeOf(first)));
    case Opcode::Enclosing: return unary(slow<ops::enclosing>, first, slotOperand(objectTypeOf(first)));
    case Opcode::As: return unary(ops::cast, first, slotOperand(objectTypeOf(first)));
    case Opcode::Is:
      unary(ops::cast, first, slotOperand(objectTypeOf(first)));
      stack_.pushConstant(first, kNull);
      return comparison(Opcode::IntNotEqual);
    case Opcode::Effects:
      return unary(slow<ops::effects>, second, Operand::ofPointer(&program_.effectQueries[first]), spareSlot());

    case Opcode::StoreAttribute: return onPlaces({slow<ops::assign>, 0, 0, slotOperand(first)}, 2, kVoidType);
    case Opcode::Write: return write();
    case Opcode::Goto: return goTo();
    case Opcode::New:
      return onPlaces({slow<ops::create>, 0, 0, Operand::ofPointer(&program_.constructions[first])},
                      program_.constructions[first].fields.size(), second);
    case Opcode::Destroy: return onPlaces({slow<ops::destroy>}, 1, kVoidType);
    case Opcode::Emit: return emit();
    case Opcode::Vote:
      return stack_.emit(
          {linked_.options.observable ? slow<ops::observedVote> : ops::vote, 0, static_cast<int32_t>(first)});
  }
}

}  // namespace pbml::vm
