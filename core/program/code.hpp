#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/program/ids.hpp"
#include "core/source/span.hpp"

namespace pbml {

enum class Opcode : uint8_t {
#define PBML_OPCODE(name, ...) name,
#include "core/program/opcodes.def"
#undef PBML_OPCODE
};

/// What an operand is: an index into one of the program's tables, or a plain number.
enum class OperandKind : uint8_t {
  None,
  Count,
  /// The position of a field in the struct that is the input.
  Field,
  Local,
  Target,
  Constant,
  Type,
  Function,
  Member,
  Native,
  /// A native that changes its receiver, which is therefore not among the inputs.
  Mutator,
  /// An attribute, or a part of one.
  Place,
  /// A local, or a part of one.
  LocalPlace,
  Construction,
  Event,
  Range,
  EffectQuery,
  WriteKind,
  Vote
};

/// How the type of the value that an instruction pushes is found.
enum class ResultRule : uint8_t {
  None,
  Int,
  Float,
  Boolean,
  String,
  Object,
  /// It is the type of the first input.
  LikeInput,
  /// It is the type of an item, value or field of the first input.
  PartOfInput,
  /// It is the `Type` operand if there is one, and otherwise the type of what the first operand names. That may be
  /// void.
  OfOperand
};

/// What an instruction does besides turning its inputs into its result.
enum class OpcodeEffect : uint8_t {
  None,
  ChangesLocal,
  /// It always goes to its target.
  Jumps,
  /// It goes forward to its target, or on to the next instruction.
  Branches,
  /// It goes back to its target for another pass of a loop, or on to the next instruction.
  Repeats,
  /// It ends the function.
  Ends,
  /// It does whatever its callee does.
  Calls,
  /// It is pure, but has no meaning in a constant.
  ReadsWorld,
  /// It asks for something that happens at the commit, or reads what this actor has asked for.
  UsesJournal,
  /// It makes a change that later actors of the same wave can see, so they must run in order.
  ChangesAtOnce
};

struct OpcodeInfo {
  std::string_view name;
  OperandKind first;
  OperandKind second;
  std::string_view inputs;
  ResultRule result;
  OpcodeEffect effect;

  constexpr bool fallsThrough() const { return effect != OpcodeEffect::Jumps && effect != OpcodeEffect::Ends; }
};

inline constexpr std::array kOpcodes = {
#define PBML_OPCODE(name, first, second, inputs, result, effect) \
  OpcodeInfo{#name, OperandKind::first, OperandKind::second, inputs, ResultRule::result, OpcodeEffect::effect},
#include "core/program/opcodes.def"
#undef PBML_OPCODE
};

constexpr const OpcodeInfo& info(Opcode opcode) { return kOpcodes[static_cast<size_t>(opcode)]; }

/// In the order in which the merge applies them.
enum class WriteKind : uint8_t { Set, IncBy, DecBy, IncTo, DecTo, Remove, Add };

enum class Vote : uint8_t { Done, Follow, Again };

struct Instruction {
  Opcode opcode = Opcode::Return;
  uint32_t first = 0;
  uint32_t second = 0;
  /// Where a run-time error points: the expression that fails, or the whole statement of a write.
  Span span;
};

/// What the source calls a local, for listings and debuggers.
struct LocalName {
  /// Empty for a local that the compiler made up.
  std::string name;
  /// The code in which the name can be used.
  Span scope;
};

/// Stack code. Every path ends in a return or a failure, and the stack has the same types on all paths to a target.
struct Function {
  /// As stack traces show it: `gcd`, `Dice::roll`, `Ship.fire`, `Ship.enter`, `Guard.Chasing.on Alarm`.
  std::string name;
  Span span;
  /// Whether local 0 is `self`, which is never null or assigned.
  bool hasSelf = false;
  /// The first locals, `self` included.
  uint32_t parameterCount = 0;
  /// A local keeps one type, and is stored before it is loaded.
  std::vector<TypeId> locals;
  /// One for each local.
  std::vector<LocalName> localNames;
  TypeId result = kNone;
  std::vector<Instruction> code;
};

/// An attribute or method as code names it: each class of `receiver` has one of that name.
struct MemberRef {
  ObjectTypeId receiver = kNone;
  std::string name;
  /// The attribute's type, or the method's result.
  TypeId type = kNone;
  /// Of a method, `self` included; 0 for an attribute.
  uint32_t parameterCount = 0;
};

/// A local or an attribute, or a part of one.
struct Place {
  /// A local's index or a `MemberRefId`, as the operand's kind says.
  uint32_t root = kNone;
  /// A struct's field, or `kNone` for a list index or map key, which comes from the stack.
  std::vector<uint32_t> path;
};

/// `new Ship { … }`.
struct Construction {
  ClassId type = kNone;
  /// The fields that are given values, as written.
  std::vector<FieldId> fields;
};

enum class RangeKind : uint8_t { Local, Enclosing, Player, World, To };

struct Range {
  RangeKind kind = RangeKind::Local;
  /// Of `Enclosing`.
  ObjectTypeId type = kNone;

  /// Of an `emit` that names no reach. In place of the same event, it keeps that one's.
  bool implied = false;

  bool operator==(const Range& other) const { return kind == other.kind && type == other.type; }
};

/// `effects(x.stat, World | Island)`.
struct EffectQuery {
  /// `kNone` for all of the object's stats.
  MemberRefId stat = kNone;
  /// Empty for all.
  std::vector<Range> ranges;
};

}  // namespace pbml
