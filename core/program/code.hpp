#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/program/ids.hpp"
#include "core/source/span.hpp"

namespace pbml {

enum class Opcode : uint8_t {
#define PBML_OPCODE(name, first, second, pops, pushes) name,
#include "core/program/opcodes.def"
#undef PBML_OPCODE
};

/// What an operand is: an index into one of the program's tables, or a plain number.
enum class OperandKind : uint8_t {
  None,
  Count,
  Local,
  Target,
  Constant,
  Type,
  Function,
  Member,
  Native,
  Place,
  Construction,
  Event,
  Range,
  EffectQuery,
  WriteKind,
  Vote
};

inline constexpr int kVaries = -1;

struct OpcodeInfo {
  std::string_view name;
  OperandKind first;
  OperandKind second;
  int pops;
  int pushes;
};

inline constexpr std::array kOpcodes = {
#define PBML_OPCODE(name, first, second, pops, pushes) \
  OpcodeInfo{#name, OperandKind::first, OperandKind::second, pops, pushes},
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
  /// A local's index or a `MemberRefId`, as the opcode says.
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

  bool operator==(const Range&) const = default;
};

/// `effects(x.stat, World | Island)`.
struct EffectQuery {
  /// `kNone` for all of the object's stats.
  MemberRefId stat = kNone;
  /// Empty for all.
  std::vector<Range> ranges;
};

}  // namespace pbml
