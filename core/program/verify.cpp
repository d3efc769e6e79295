#include "core/program/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>
#include <vector>

#include "core/library/natives.hpp"
#include "core/program/stack_effect.hpp"

namespace pbml {
namespace {

class Flaw : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

void require(bool holds, const char* flaw) {
  if (!holds) throw Flaw(flaw);
}

bool isOfKind(const Type& type, std::string_view kind) {
  // Indexed by `TypeKind`.
  constexpr std::array<std::string_view, 10> kKinds = {"void",   "int",    "float", "boolean", "enum",
                                                       "object", "string", "list",  "map",     "struct"};
  return kind == "any" || kind == kKinds.at(static_cast<size_t>(type.kind)) ||
         kind == (type.onHeap() ? "cell" : "plain");
}

class FunctionVerifier {
 public:
  FunctionVerifier(const Program& program, const Function& function)
      : program_(program), function_(function), arrivals_(function.code.size(), kNone) {}

  std::optional<std::string> run() {
    try {
      require(!function_.code.empty(), "it has no code");
      for (; at_ < function_.code.size(); ++at_) step(function_.code[at_]);
      --at_;
      require(top_ == kNone, "the code runs off its end");
      return std::nullopt;
    } catch (const Flaw& flaw) {
      return fmt::format("in `{}` at instruction {}, {}", function_.name, at_, flaw.what());
    }
  }

 private:
  /// A value on the stack. Each points to the one below it, so a whole stack is named by its top, and a jump need not
  /// copy it.
  struct Value {
    TypeId type;
    uint32_t below;
  };
  static constexpr uint32_t kEmptyStack = 0;

  void step(const Instruction& instruction) {
    if (top_ != kNone) arrive(at_, true);
    top_ = arrivals_[at_];
    require(top_ != kNone, "no path leads here");
    require(static_cast<size_t>(instruction.opcode) < kOpcodes.size(), "the opcode is unknown");
    const OpcodeInfo& row = info(instruction.opcode);
    checkOperand(row.first, instruction.first);
    checkOperand(row.second, instruction.second);
    popInputs(instruction);
    checkTypes(instruction);

    const TypeId result = resultType(program_, function_, instruction, inputs_.empty() ? kVoidType : inputs_.front());
    require(result < program_.types.size(), "the result has no type");
    if (result != kVoidType) {
      values_.push_back({result, top_});
      top_ = static_cast<uint32_t>(values_.size() - 1);
    }
    if (row.first == OperandKind::Target) jump(row.effect, instruction.first);
    require(row.effect != OpcodeEffect::Ends || top_ == kEmptyStack, "values are left on the stack");
    if (!row.fallsThrough()) top_ = kNone;
  }

  void jump(OpcodeEffect effect, size_t target) {
    const bool backward = target <= at_;
    require(effect == OpcodeEffect::Jumps || backward == (effect == OpcodeEffect::Repeats), "it jumps the wrong way");
    arrive(target, effect == OpcodeEffect::Jumps && !backward);
  }

  /// Paths may bring different values, as the two sides of `?:` do, only if they come forward and unconditionally.
  void arrive(size_t target, bool mayDiffer) {
    if (arrivals_[target] == kNone) arrivals_[target] = top_;
    for (uint32_t one = top_, other = arrivals_[target]; one != other;
         one = values_[one].below, other = values_[other].below) {
      require(mayDiffer && one != kEmptyStack && other != kEmptyStack && fits(values_[one].type, values_[other].type),
              "paths meet with different stacks");
    }
  }

  void popInputs(const Instruction& instruction) {
    const size_t count = inputCount(program_, instruction);
    inputs_.clear();
    for (size_t position = count; position-- > 0; top_ = values_[top_].below) {
      require(top_ != kEmptyStack, "the stack has too few values");
      const Input& input = signatureOf(instruction.opcode).at(position, count);
      inputs_.push_back(values_[top_].type);
      if (!isOfKind(program_.types[inputs_.back()], input.kind)) {
        throw Flaw(fmt::format("its input `{}` is `{}`", input.name, program_.typeName(inputs_.back())));
      }
    }
    std::reverse(inputs_.begin(), inputs_.end());
  }

  /// Whether values of the two types are laid out alike. The checker has seen to the rest.
  bool fits(TypeId one, TypeId other) const {
    const Type& type = program_.types[one];
    return type.kind == program_.types[other].kind && (type.kind != TypeKind::Struct || one == other);
  }

  /// Checks the types that depend on an operand, which a row cannot name.
  void checkTypes(const Instruction& instruction) const {
    const auto expect = [&](size_t input, TypeId type) { require(fits(inputs_[input], type), "a type is wrong"); };
    const auto expectLoop = [&](size_t locals) {
      require(instruction.second + locals <= function_.locals.size(), "the loop has too few locals");
    };
    switch (instruction.opcode) {
      case Opcode::StoreLocal: return expect(0, function_.locals[instruction.first]);
      case Opcode::StoreAttribute: return expect(1, program_.members[instruction.first].type);
      case Opcode::Return: return require(function_.result == kVoidType, "the result is missing");
      case Opcode::ReturnValue: return expect(0, function_.result);
      case Opcode::StructField:
        return require(instruction.first < program_.structs[program_.types[inputs_[0]].declaration].fields.size(),
                       "the struct has no such field");
      case Opcode::Call:
        for (size_t input = 0; input < inputs_.size(); ++input)
          expect(input, program_.functions[instruction.first].locals[input]);
        return;
      case Opcode::RangeEnter:
      case Opcode::RangeNext: return expectLoop(2);
      case Opcode::ListEnter:
      case Opcode::ListNext: return expectLoop(3);
      case Opcode::MapEnter:
      case Opcode::MapNext: return expectLoop(4);
      default: return;
    }
  }

  void checkOperand(OperandKind kind, uint32_t operand) const {
    require(operand < limitOf(kind), "an operand is outside its table");
    if (kind != OperandKind::Place && kind != OperandKind::LocalPlace) return;
    const Place& place = program_.places[operand];
    checkOperand(kind == OperandKind::Place ? OperandKind::Member : OperandKind::Local, place.root);
    TypeId type = kind == OperandKind::Place ? program_.members[place.root].type : function_.locals[place.root];
    for (const uint32_t step : place.path) {
      const Type& whole = program_.types[type];
      require(whole.kind == TypeKind::Struct ? step < program_.structs[whole.declaration].fields.size()
                                             : step == kNone && whole.element != kNone,
              "the place is no part of its root");
      type = program_.partType(type, step);
    }
  }

  size_t limitOf(OperandKind kind) const {
    switch (kind) {
      case OperandKind::None:
      case OperandKind::Count:
      case OperandKind::Field: return SIZE_MAX;
      case OperandKind::Local: return function_.locals.size();
      case OperandKind::Target: return function_.code.size();
      case OperandKind::Constant: return program_.constants.size();
      case OperandKind::Type: return program_.types.size();
      case OperandKind::Function: return program_.functions.size();
      case OperandKind::Member: return program_.members.size();
      case OperandKind::Native:
      case OperandKind::Mutator: return kNatives.size();
      case OperandKind::Place:
      case OperandKind::LocalPlace: return program_.places.size();
      case OperandKind::Construction: return program_.constructions.size();
      case OperandKind::Event: return program_.events.size();
      case OperandKind::Range: return program_.ranges.size();
      case OperandKind::EffectQuery: return program_.effectQueries.size();
      case OperandKind::WriteKind: return static_cast<size_t>(WriteKind::Add) + 1;
      case OperandKind::Vote: return static_cast<size_t>(Vote::Again) + 1;
    }
    return 0;
  }

  const Program& program_;
  const Function& function_;
  size_t at_ = 0;
  std::vector<Value> values_ = {{kVoidType, kEmptyStack}};
  /// The stack, or `kNone` after an instruction that does not fall through.
  uint32_t top_ = kEmptyStack;
  /// For each instruction, the stack of the first path that was found to lead there.
  std::vector<uint32_t> arrivals_;
  std::vector<TypeId> inputs_;
};

bool declaresItsLocals(const Program& program, const Function& function) {
  const auto isType = [&](TypeId type) { return type < program.types.size(); };
  return function.parameterCount <= function.locals.size() && function.localNames.size() == function.locals.size() &&
         isType(function.result) && std::all_of(function.locals.begin(), function.locals.end(), isType);
}

}  // namespace

std::optional<std::string> verifyCode(const Program& program) {
  for (const Function& function : program.functions) {
    if (!declaresItsLocals(program, function)) return fmt::format("the locals of `{}` are malformed", function.name);
  }
  for (const Function& function : program.functions) {
    if (std::optional<std::string> flaw = FunctionVerifier(program, function).run()) return flaw;
  }
  return std::nullopt;
}

}  // namespace pbml
