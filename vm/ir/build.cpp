#include "vm/ir/build.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "core/debug/assert.hpp"

namespace pbml::vm::ir {

namespace {

class Builder {
 public:
  Builder(const Program& program, const Function& function)
      : program_(program),
        function_(function),
        code_{&program, &function, {}, {}},
        isTarget_(function.code.size() + 1) {
    for (const TypeId type : function.locals) code_.addTemporary(type, static_cast<uint32_t>(code_.slots.size()));
    for (const pbml::Instruction& instruction : function.code) {
      if (info(instruction.opcode).first == OperandKind::Target) isTarget_[instruction.first] = true;
    }
  }

  Code run() && {
    code_.blocks.emplace_back();
    for (at_ = 0; at_ < function_.code.size(); ++at_) {
      if (isTarget_[at_]) arrive();
      if (isReachable_) translate(function_.code[at_]);
    }
    for (Block& block : code_.blocks) {
      if (block.target() != kNone) block.instructions.back().target = labels_.at(block.target()).block;
    }
    return std::move(code_);
  }

 private:
  struct Label {
    BlockId block = kNone;
    /// The temporaries that the first path to it has on the stack. Other paths put their values in the same.
    std::vector<SlotId> stack;
  };

  uint32_t homeAt(size_t depth) const { return static_cast<uint32_t>(function_.locals.size() + depth); }
  TypeId topType() const { return code_.slots[stack_.back()].type; }

  Instruction& append(Operation operation, std::vector<Input> inputs, SlotId result = kNone) {
    if (code_.blocks.back().target() != kNone) code_.blocks.emplace_back();
    uint32_t firstFree = homeAt(stack_.size());
    for (const Input& input : inputs) {
      if (input.isSlot()) firstFree = std::max(firstFree, code_.slots[input.slot].home + 1);
    }
    if (result != kNone) firstFree = std::max(firstFree, code_.slots[result].home + 1);
    return code_.blocks.back().instructions.emplace_back(Instruction{.operation = operation,
                                                                     .result = result,
                                                                     .inputs = std::move(inputs),
                                                                     .span = function_.code[at_].span,
                                                                     .firstFreeHome = firstFree});
  }

  SlotId push(TypeId type) { return stack_.emplace_back(code_.addTemporary(type, homeAt(stack_.size()))); }

  std::vector<Input> pop(size_t count) {
    PBML_ASSERT(count <= stack_.size(), "Verified code pops no more than it has pushed.");
    std::vector<Input> inputs;
    for (const SlotId slot : std::span(stack_).last(count)) inputs.push_back(code_.inputOf(slot));
    stack_.resize(stack_.size() - count);
    return inputs;
  }

  /// Replaces the top `count` values by the operation's result, unless that is void.
  Instruction& apply(Operation operation, size_t count, TypeId result) {
    std::vector<Input> inputs = pop(count);
    return append(operation, std::move(inputs), result == kVoidType ? kNone : push(result));
  }

  void pushCopy(const Input& value) { append(Operation::Copy, {value}, push(value.type)); }

  void applyWithConstant(Operation operation, Slot constant, TypeId result) {
    pushCopy(Input::constant(topType(), constant));
    apply(operation, 2, result);
  }

  /// Makes the stack that of the label, which the path from here is about to reach.
  void agreeWith(size_t target) {
    const auto [label, isFirst] = labels_.try_emplace(target, Label{kNone, stack_});
    PBML_ASSERT(label->second.stack.size() == stack_.size(), "The stack is as deep on all paths to a target.");
    for (size_t depth = 0; !isFirst && depth < stack_.size(); ++depth) {
      const SlotId joined = label->second.stack[depth];
      if (joined == stack_[depth]) continue;
      code_.slots[joined].isJoin = true;
      append(Operation::Copy, {code_.inputOf(std::exchange(stack_[depth], joined))}, joined);
    }
  }

  void arrive() {
    if (isReachable_) agreeWith(at_);
    const auto label = labels_.find(at_);
    if (label == labels_.end()) return;
    isReachable_ = true;
    stack_ = label->second.stack;
    // The first block is never a target, so there is a place for what must happen once on entry.
    if (!code_.blocks.back().instructions.empty() || code_.blocks.size() == 1) code_.blocks.emplace_back();
    label->second.block = static_cast<BlockId>(code_.blocks.size() - 1);
  }

  Instruction& jump(Operation operation, std::vector<Input> inputs = {}) {
    const uint32_t target = function_.code[at_].first;
    agreeWith(target);
    Instruction& instruction = append(operation, std::move(inputs));
    instruction.target = target;
    return instruction;
  }

  void branch(Operation comparison, std::vector<Input> inputs) {
    jump(Operation::Branch, std::move(inputs)).first = static_cast<uint32_t>(comparison);
  }

  void storeLocal(SlotId local) { append(Operation::Copy, pop(1), local); }

  void enterLoop(const pbml::Instruction& enter) {
    const SlotId loop = enter.second;
    if (enter.opcode == Opcode::RangeEnter) storeLocal(loop + 1);
    storeLocal(loop);
    if (enter.opcode == Opcode::RangeEnter)
      return branch(Operation::IntGreaterEqual, {code_.inputOf(loop), code_.inputOf(loop + 1)});
    if (enter.opcode == Opcode::MapEnter) append(Operation::OrderMap, {}).changed = loop;
    jump(operationOf(enter.opcode)).changed = loop;
  }

  /// The text grows in the first piece if that is a string, and so in place if this is the last use of a local.
  void interpolate(size_t count) {
    const bool growsFirst = count > 0 && code_.slots[stack_[stack_.size() - count]].type == kStringType;
    const std::vector<SlotId> pieces(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
    if (!growsFirst) pushCopy(Input::constant(kStringType, 0));
    SlotId text = growsFirst ? pieces.front() : stack_.back();
    for (const SlotId piece : std::span(pieces).subspan(growsFirst ? 1 : 0)) {
      const SlotId longer = code_.addTemporary(kStringType, code_.slots[text].home);
      append(Operation::AppendText, {code_.inputOf(std::exchange(text, longer)), code_.inputOf(piece)}, longer);
    }
    pop(growsFirst ? count : count + 1);
    if (code_.slots[text].home == homeAt(stack_.size())) return stack_.push_back(text);
    pushCopy(code_.inputOf(text));
  }

  /// A join that is stored at once is one operation even without optimising, or a growing value would be copied each
  /// time.
  void concatenate(TypeId type) {
    const pbml::Instruction& next = function_.code[at_ + 1];
    const bool isStored =
        next.opcode == Opcode::StorePart || (next.opcode == Opcode::StoreAttribute && type != kStringType);
    if (!isStored || isTarget_[at_ + 1]) {
      apply(type == kStringType ? Operation::AppendText : Operation::AppendList, 2, type);
      return;
    }
    ++at_;
    const bool isPart = next.opcode == Opcode::StorePart;
    Instruction& store =
        apply(isPart ? Operation::StoreJoinedPart : Operation::AssignJoined, inputCount(program_, next) + 1, kVoidType);
    store.first = next.first;
    if (isPart) store.changed = program_.places[next.first].root;
  }

  /// Most instructions stay as they are, with slots in place of the stack.
  void translateByTable(const pbml::Instruction& instruction) {
    const OpcodeInfo& row = info(instruction.opcode);
    const size_t count = inputCount(program_, instruction);
    const TypeId firstInput = count == 0 ? kVoidType : code_.slots[stack_[stack_.size() - count]].type;
    Instruction& made =
        apply(operationOf(instruction.opcode), count, resultType(program_, function_, instruction, firstInput));
    made.first = instruction.first;
    made.second = instruction.second;
    if (row.first == OperandKind::LocalPlace) made.changed = program_.places[instruction.first].root;
    if (row.second == OperandKind::LocalPlace) made.changed = program_.places[instruction.second].root;
  }

  void translate(const pbml::Instruction& instruction) {
    const uint32_t first = instruction.first;
    switch (instruction.opcode) {
      case Opcode::Constant: pushCopy({Input::Kind::Constant, program_.constants[first].type, kNone, first}); break;
      case Opcode::LoadLocal: pushCopy(code_.inputOf(first)); break;
      case Opcode::StoreLocal: storeLocal(first); break;
      case Opcode::Pop: pop(1); break;
      case Opcode::BitNot: applyWithConstant(Operation::BitXor, -1, kIntType); break;
      case Opcode::FloatNegate: applyWithConstant(Operation::BitXor, INT64_MIN, kFloatType); break;
      case Opcode::Not: applyWithConstant(Operation::IntEqual, 0, kBooleanType); break;
      case Opcode::Is:
        apply(Operation::As, 1, first).first = first;
        applyWithConstant(Operation::IntNotEqual, kNull, kBooleanType);
        break;
      case Opcode::Interpolate: interpolate(first); break;
      case Opcode::Concatenate: concatenate(first); break;
      case Opcode::Jump: jump(first <= at_ ? Operation::JumpBack : Operation::Jump); break;
      case Opcode::JumpIfFalse: branch(Operation::IntEqual, {pop(1).front(), Input::constant(kBooleanType, 0)}); break;
      case Opcode::JumpIfTrue:
        branch(Operation::IntNotEqual, {pop(1).front(), Input::constant(kBooleanType, 0)});
        break;
      case Opcode::RangeEnter:
      case Opcode::ListEnter:
      case Opcode::MapEnter: enterLoop(instruction); break;
      case Opcode::RangeNext:
      case Opcode::ListNext:
      case Opcode::MapNext: jump(operationOf(instruction.opcode)).changed = instruction.second; break;
      // Liveness tells where a loop's list is last used.
      case Opcode::EndLoop: break;
      default: translateByTable(instruction);
    }
    isReachable_ = info(instruction.opcode).fallsThrough();
  }

  const Program& program_;
  const Function& function_;
  Code code_;
  std::vector<bool> isTarget_;
  /// By the position in the bytecode.
  std::map<size_t, Label> labels_;
  std::vector<SlotId> stack_;
  size_t at_ = 0;
  bool isReachable_ = true;
};

}  // namespace

Code build(const Program& program, const Function& function) { return Builder(program, function).run(); }

}  // namespace pbml::vm::ir
