#include <algorithm>

#include "vm/load/translator.hpp"
#include "vm/value/map.hpp"

namespace pbml::vm {

Opcode Translator::opposite(Opcode comparison) {
  constexpr std::array<std::pair<Opcode, Opcode>, 6> kOpposites{{{Opcode::IntEqual, Opcode::IntNotEqual},
                                                                 {Opcode::IntLess, Opcode::IntGreaterEqual},
                                                                 {Opcode::IntGreater, Opcode::IntLessEqual},
                                                                 {Opcode::FloatEqual, Opcode::FloatNotEqual},
                                                                 {Opcode::FloatLess, Opcode::FloatGreaterEqual},
                                                                 {Opcode::FloatGreater, Opcode::FloatLessEqual}}};
  for (const auto& [one, other] : kOpposites) {
    if (comparison == one) return other;
    if (comparison == other) return one;
  }
  return comparison;
}

void Translator::loadLocal() {
  const uint32_t local = current().first;
  const TypeId type = function_.locals[local];
  stack_.push(
      {Mode::Frame, slotOperand(local), type, stack_.onHeap(type) ? Keeping::Borrowed : Keeping::Needless, local});
}

bool Translator::fold(Opcode opcode, TypeId result) {
  const StackEntry& a = stack_[stack_.top(2)];
  const StackEntry& b = stack_[stack_.top()];
  if (a.mode != Mode::Constant || b.mode != Mode::Constant) return false;
  const std::optional<Slot> folded = ops::fold(opcode, a.operand.bits(), b.operand.bits());
  if (!folded) return false;
  stack_.pop(2);
  stack_.pushConstant(result, *folded);
  return true;
}

void Translator::onTwoOperands(OpHandler handler, TypeId result, Register which) {
  stack_.produce({handler, 0, 0, stack_[stack_.top(2)].operand, stack_[stack_.top()].operand}, 2, result);
  stack_.noteLatest(which);
}

void Translator::binary(Opcode opcode, TypeId result, Register which) {
  if (fold(opcode, result)) return;
  if (opposite(opcode) != opcode) stack_.toSlot(stack_.top(2));
  const auto [a, b] = stack_.modesOfTwo(which);
  const Slot divisor = stack_[stack_.top()].operand.bits();
  const bool divides = opcode == Opcode::IntDivide || opcode == Opcode::IntRemainder;
  if (!divides || b != Mode::Constant || divisor < 2 || divisor > INT32_MAX) {
    return onTwoOperands(ops::binary(opcode, a, b), result, which);
  }
  stack_.produce(ops::divideByConstant(opcode, a, stack_[stack_.top(2)].operand, static_cast<int32_t>(divisor)), 2,
                 result);
  stack_.noteLatest(which);
}

void Translator::binaryWith(Opcode opcode, Slot constant) {
  const TypeId type = stack_[stack_.top()].type;
  stack_.pushConstant(type, constant);
  binary(opcode, type);
}

void Translator::comparison(Opcode opcode) {
  while (fuse(Opcode::Not)) opcode = opposite(opcode);
  if (fuse(Opcode::JumpIfTrue)) return compareAndBranch(opcode);
  if (fuse(Opcode::JumpIfFalse)) return compareAndBranch(opposite(opcode));
  binary(opcode, kBooleanType);
}

void Translator::unary(OpHandler handler, TypeId result, Operand b, int32_t extra, Keeping keeping) {
  stack_.produce({handler, 0, extra, slotOperand(stack_.toSlot(stack_.top())), b}, 1, result, keeping);
}

void Translator::onTwoSlots(OpHandler handler, TypeId extra, TypeId result) {
  const uint32_t a = stack_.toSlot(stack_.top(2));
  const uint32_t b = stack_.toSlot(stack_.top());
  stack_.produce({handler, 0, static_cast<int32_t>(extra), slotOperand(a), slotOperand(b)}, 2, result);
}

void Translator::onPlaces(Op op, size_t count, TypeId result) {
  op.extra = stack_.toPlaces(count);
  stack_.produce(op, count, result);
}

void Translator::intToFloat() {
  const StackEntry number = stack_[stack_.top()];
  if (number.mode != Mode::Constant) return unary(ops::intToFloat, kFloatType);
  stack_.pop();
  stack_.pushConstant(kFloatType, fromFloat(static_cast<double>(number.operand.bits())));
}

void Translator::negate() {
  const StackEntry number = stack_[stack_.top()];
  if (number.mode != Mode::Constant || number.operand.bits() == INT64_MIN) return unary(ops::negate, kIntType);
  stack_.pop();
  stack_.pushConstant(kIntType, -number.operand.bits());
}

void Translator::concatenate() {
  const TypeId type = current().first;
  const size_t left = stack_.top(2);
  // These two are fused even without optimisation, since they keep a growing value from being copied each time.
  const Opcode next = targets_[at_ + 1] ? Opcode::Pop : function_.code[at_ + 1].opcode;
  if (type == kStringType && next != Opcode::StorePart) return interpolate(2);
  stack_.toSlot(left);
  const uint32_t right = stack_.toSlot(left + 1);
  stack_.own(left);
  if (next == Opcode::StoreAttribute) {
    advanceTo(at_ + 1);
    return onPlaces({slow<ops::assignJoined>, 0, 0, slotOperand(current().first)}, 3, kVoidType);
  }
  if (next == Opcode::StorePart) {
    advanceTo(at_ + 1);
    const Place& place = program_.places[current().first];
    return storePartSlowly(slow<ops::storeJoinedPart>, place, planPath(function_.locals[place.root], place), 2);
  }
  stack_.emit({slow<ops::appendList>, stack_.placeOf(left), static_cast<int32_t>(type), slotOperand(right)});
  stack_.discard(1);
}

void Translator::interpolate(size_t count) {
  // The text grows in the first piece if that is a string, and so in place if this is the last use of a local.
  const size_t first = stack_.top(count);
  for (size_t piece = first; piece < first + count; ++piece) stack_.toSlot(piece);
  const bool growsFirst = count > 0 && stack_[first].type == kStringType;
  if (!growsFirst) stack_.pushConstant(kStringType, 0);
  const size_t text = growsFirst ? first : stack_.top();
  stack_.own(text);
  for (size_t piece = growsFirst ? first + 1 : first; piece < first + count; ++piece) {
    stack_.emit({slow<ops::appendAsText>, stack_.placeOf(text), static_cast<int32_t>(stack_[piece].type),
                 stack_[piece].operand});
  }
  if (growsFirst) return stack_.discard(count - 1);
  if (count > 0) stack_.collapse(count);
}

void Translator::makeStruct() {
  const std::vector<StructField>& fields = program_.structs[program_.types[current().first].declaration].fields;
  const bool plain = optimize_ && std::none_of(fields.begin(), fields.end(),
                                               [&](const StructField& field) { return stack_.onHeap(field.type); });
  onPlaces({plain ? slow<ops::makePlainStruct> : slow<ops::makeStruct>, 0, 0, {current().first, current().second}},
           fields.size(), current().first);
}

void Translator::pushPart(Mode mode, Operand part, size_t used, TypeId type) {
  const StackEntry whole = stack_[stack_.top(used)];
  if (whole.keeping == Keeping::Counted) {
    stack_.setSpan(stack_.top(used), current().span);
    return stack_.produce({ops::move(mode), 0, 0, part}, used, type, Keeping::Borrowed);
  }
  stack_.pop(used);
  stack_.push(
      {mode, part, type, stack_.onHeap(type) ? whole.keeping : Keeping::Needless, whole.lender, current().span});
}

void Translator::listItem() {
  const uint32_t list = stack_.toSlot(stack_.top(2));
  pushPart(Mode::Item, {list, stack_.toSlot(stack_.top())}, 2, program_.types[stack_[stack_.top(2)].type].element);
}

void Translator::structField() {
  const uint32_t field = current().first;
  pushPart(Mode::Field, {stack_.toSlot(stack_.top()), field}, 1, program_.partType(stack_[stack_.top()].type, field));
}

void Translator::mapValue() {
  const TypeId type = program_.types[stack_[stack_.top(2)].type].element;
  const uint32_t map = stack_.toSlot(stack_.top(2));
  const Operand key{stack_.toSlot(stack_.top()), program_.types[type].kind == TypeKind::Struct ? 1U : 0U};
  stack_.produce({ops::mapValue, 0, static_cast<int32_t>(type), slotOperand(map), key}, 2, type, Keeping::Borrowed);
  if (!stack_.onHeap(type)) stack_.noteLatest(Register::Plain);
}

void Translator::storePartSlowly(OpHandler handler, const Place& place, const PathPlan& path, size_t values) {
  stack_.detach(place.root);
  stack_.emit({handler, place.root, stack_.toPlaces(path.keyCount + values), {}, Operand::ofPointer(&path)});
  stack_.discard(path.keyCount + values);
}

void Translator::storePart() {
  const Place& place = program_.places[current().first];
  const PathPlan& path = planPath(function_.locals[place.root], place);
  const size_t used = path.keyCount + 1;
  const bool isDirect = optimize_ && path.steps.size() == 1;
  if (isDirect && path.steps[0].kind == TypeKind::Map) {
    stack_.detach(place.root);
    const uint32_t key = stack_.toSlot(stack_.top(2));
    stack_.emit({ops::storeMapValue, place.root, static_cast<int32_t>(path.steps[0].container), slotOperand(key),
                 slotOperand(stack_.toSlot(stack_.top()))});
    return stack_.discard(used);
  }
  if (!isDirect || stack_.onHeap(path.type)) return storePartSlowly(slow<ops::storePart>, place, path, 1);
  stack_.detach(place.root, used);
  const bool inList = path.steps[0].kind == TypeKind::List;
  const uint32_t where = inList ? stack_.toSlot(stack_.top(2)) : path.steps[0].field;
  const StackEntry& value = stack_[stack_.top()];
  stack_.emit({inList ? ops::storeItem(value.mode) : ops::storeField(value.mode), place.root,
               static_cast<int32_t>(where), value.operand},
              used, value.span);
  stack_.pop(used);
}

void Translator::addToMapValue() {
  const uint32_t map = current().first;
  const TypeId type = function_.locals[map];
  stack_.detach(map);
  const auto [a, b] = stack_.modesOfTwo();
  const StackEntry& key = stack_[stack_.top(2)];
  const StackEntry& amount = stack_[stack_.top()];
  const OpHandler handler = ops::addToMapValue(MapShape::of(program_, type).stringKeys, a, b);
  stack_.emit({handler, map, static_cast<int32_t>(type), key.operand, amount.operand}, 2, key.span, amount.span);
  stack_.discard(2);
}

void Translator::callMutator() {
  const auto native = static_cast<Native>(current().first);
  const Place& place = program_.places[current().second];
  const PathPlan& path = planPath(function_.locals[place.root], place);
  const TypeId element = program_.types[path.type].element;
  if (optimize_ && native == Native::listPush && path.steps.empty() && !stack_.onHeap(element)) {
    stack_.detach(place.root, 1);
    const StackEntry& item = stack_[stack_.top()];
    stack_.emit({ops::pushItem(item.mode), place.root, 0, item.operand}, 1, item.span);
    return stack_.pop();
  }
  stack_.detach(place.root);
  onPlaces({slow<ops::callMutator>, 0, 0, {current().first, place.root}, Operand::ofPointer(&path)},
           path.keyCount + info(native).parameterCount() - 1, info(native).result == "void" ? kVoidType : element);
}

void Translator::callNative() {
  const auto native = static_cast<Native>(current().first);
  const TypeId result = current().second;
  const size_t count = info(native).parameterCount();
  const Op call{slow<ops::callNative>,
                0,
                0,
                std::bit_cast<Operand>(linked_.options.natives[current().first]),
                {count == 0 ? kVoidType : stack_[stack_.top(count)].type, result}};
  if (optimize_ && shortCut(native, call)) return;
  const bool drivesGame = info(native).conduct == Conduct::DrivesGame;
  if (drivesGame) stack_.ownAll();
  onPlaces(call, count, result);
  if (drivesGame) scrubLocals();
}

bool Translator::shortCut(Native native, Op call) {
  const TypeId result = call.b.second;
  const auto onSlot = [&](OpHandler handler) {
    call.run = handler;
    call.extra = static_cast<int32_t>(stack_.toSlot(stack_.top()));
    stack_.produce(call, 1, result);
  };
  switch (native) {
    case Native::listSize:
    case Native::mapSize: unary(ops::size, kIntType); return true;
    case Native::listIsEmpty:
    case Native::mapIsEmpty:
    case Native::stringIsEmpty:
      unary(ops::size, kIntType);
      stack_.pushConstant(kIntType, 0);
      comparison(Opcode::IntEqual);
      return true;
    case Native::mapContains:
      onTwoSlots(ops::mapContains, kVoidType, kBooleanType);
      stack_.noteLatest(Register::Plain);
      return true;
    case Native::mathSqrt:
      stack_.toSlot(stack_.top());
      onSlot(ops::squareRoot(stack_.modeOfTop(Register::Float)));
      stack_.noteLatest(Register::Float);
      return true;
    case Native::mathAbs: result == kIntType ? onSlot(ops::intAbs) : binaryWith(Opcode::BitAnd, INT64_MAX); return true;
    case Native::mathMin:
    case Native::mathMax: {
      if (result != kIntType) return false;
      const auto [a, b] = stack_.modesOfTwo();
      const ops::Extremum which = native == Native::mathMin ? ops::Extremum::Min : ops::Extremum::Max;
      onTwoOperands(ops::extremum(which, a, b), kIntType);
      return true;
    }
    case Native::gameRound: stack_.produce({ops::round}, 0, kIntType); return true;
    default: return false;
  }
}

}  // namespace pbml::vm
