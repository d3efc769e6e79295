#pragma once

#include <array>
#include <atomic>
#include <optional>
#include <vector>

#include "core/program/program.hpp"
#include "vm/value/slot.hpp"

namespace pbml::vm {

class Machine;
struct Op;

/// Carries out one op and goes on to the next. It takes the loop passes and calls that the actor has left, and when
/// the routine ends gives back what then remains, or `kFailed`. The top of the stack is cached in registers: in
/// `latestFloat` between float operators, and in `latest` by other ops that say so.
using OpHandler = int64_t (*)(const Op* op, Slot* frame, Machine& machine, int64_t budget, Slot latest,
                              double latestFloat);
inline constexpr int64_t kFailed = -1;

/// Where a fused op finds an operand.
enum class Mode : uint8_t {
  /// The frame's slot `first`.
  Frame,
  /// The operand's own bits.
  Constant,
  /// The column `second` of the object in slot `first`.
  Attribute,
  /// Of the list in slot `first`, the item whose index is in slot `second`.
  Item,
  /// Of the struct in slot `first`, the field `second`.
  Field,
  /// As `Frame`, when the slot's value is also `latest`, or for a float operator `latestFloat`.
  Latest
};

struct Operand {
  uint32_t first = 0;
  uint32_t second = 0;

  static Operand ofBits(Slot bits) { return std::bit_cast<Operand>(bits); }
  static Operand ofPointer(const void* pointer) { return std::bit_cast<Operand>(pointer); }
  Slot bits() const { return std::bit_cast<Slot>(*this); }
  template <typename T>
  const T& pointee() const {
    return *std::bit_cast<const T*>(*this);
  }
};

/// What the interpreter runs for one instruction of the IR. make_op.hpp says which field holds what.
struct Op {
  OpHandler run = nullptr;
  /// Usually the slot that takes the result.
  uint32_t slot = 0;
  /// A jump's distance in bytes, or whatever else the handler needs.
  int32_t extra = 0;
  Operand a = {};
  Operand b = {};
};

/// Where an op's failures point: its own, and those of fetching `a` and `b`.
using OpSpans = std::array<Span, 3>;

/// A slot of the frame holds a count on a cell while the ops from `begin` up to `end` run.
struct Hold {
  uint32_t slot = 0;
  uint32_t begin = 0;
  uint32_t end = 0;
};

/// What a function may do, itself or through any that it calls.
struct Reach {
  /// An immediate assignment or a `new`, which later actors can see. Its place; invalid if there is none.
  Span keptInOrderBy;
  bool inOrder = false;
  bool draws = false;
  bool drivesGame = false;
  /// Whether it may need the value of a stat.
  bool readsStats = false;
};

struct Routine;

/// Runs a routine from its start, on the arguments in the frame. Its result is as an `OpHandler`'s.
using Entry = int64_t (*)(const Routine& routine, Slot* frame, Machine& machine, int64_t budget);

/// A function, ready to run. It owns its arguments, and leaves its result in its frame's first slot.
struct Routine {
  const Op* entry = nullptr;
  /// The interpreter, until a `Tier` has something quicker. Nothing else in an image changes once it is loaded.
  mutable std::atomic<Entry> run = nullptr;
  uint32_t frameSize = 0;
  FunctionId id = kNone;
  const Function* source = nullptr;
  Reach reach;
  /// Set if the function does nothing but return this.
  std::optional<Slot> constantResult;

  std::vector<Op> ops;
  std::vector<OpSpans> spans;
  std::vector<Hold> holds;
  /// For each instruction of its IR in turn, the op that carries it out; `kNone` if it cannot be reached.
  std::vector<uint32_t> opsOfInstructions;
};

}  // namespace pbml::vm
