#pragma once

#include "vm/interp/machine.hpp"
#include "vm/value/list.hpp"

// Threaded dispatch: each op's handler ends by jumping to the next one's, with the machine's few hot values in argument
// registers. Where the compiler cannot promise that jump, handlers return to a loop instead.

#define PBML_OP(name) int64_t name(const Op* op, Slot* frame, Machine& machine, int64_t budget)

#if PBML_HAS_TAIL_CALLS
#define PBML_TAIL_CALL [[clang::musttail]]
#define PBML_GO(target)                                        \
  do {                                                         \
    op = (target);                                             \
    PBML_TAIL_CALL return op->run(op, frame, machine, budget); \
  } while (false)
#else
#define PBML_TAIL_CALL
#define PBML_GO(target) return static_cast<void>(frame), machine.next = (target), budget
#endif

#define PBML_NEXT PBML_GO(op + 1)
#define PBML_JUMP PBML_GO(reinterpret_cast<const Op*>(reinterpret_cast<const char*>(op) + op->extra))
/// Leaves a rare case to another handler, so that this one needs no stack frame.
#define PBML_HAND_OVER(...) PBML_TAIL_CALL return (__VA_ARGS__)(op, frame, machine, budget)

namespace pbml::vm {

/// The work of an op that is not worth fusing. It may throw, but must then leave its operands as they were.
using SlowBody = void (*)(const Op& op, Slot* frame, Machine& machine);

/// Turns what the body throws into a failure of the op's routine.
bool attempt(SlowBody body, const Op* op, Slot* frame, Machine& machine);

template <SlowBody Body>
[[gnu::noinline]] PBML_OP(slow) {
  machine.budget = budget;
  if (!attempt(Body, op, frame, machine)) return kFailed;
  budget = machine.budget;
  PBML_NEXT;
}

/// Gets an operand, or says that it cannot.
template <Mode From>
[[gnu::always_inline]] inline bool fetch(const Operand& operand, const Slot* frame, const Machine& machine,
                                         Slot& value) {
  if constexpr (From == Mode::Constant) {
    value = operand.bits();
  } else if constexpr (From == Mode::Frame) {
    value = frame[operand.first];
  } else if constexpr (From == Mode::Attribute) {
    const Ref object = frame[operand.first];
    if (object == kNull) [[unlikely]]
      return false;
    value = machine.columns[operand.second][rowOf(object)];
  } else {
    Cell* const list = asCell(frame[operand.first]);
    const auto index = static_cast<uint64_t>(frame[operand.second]);
    if (list == nullptr || index >= list->size) [[unlikely]]
      return false;
    value = list->slots()[index];
  }
  return true;
}

/// Gets operand `a` (part 1) or `b` (part 2), or throws the reason why it cannot.
Slot fetchOrThrow(const Op& op, size_t part, Mode mode, const Slot* frame, const Machine& machine);

/// `doing` is what the code wanted: "read", "call".
Fault nullReference(std::string_view doing, std::string_view member, Span span = {});
inline void requireObject(Ref object, std::string_view doing, std::string_view member) {
  if (object == kNull) throw nullReference(doing, member);
}

inline void requireKey(const PathStep& step, Slot key) {
  if (step.objectKey && key == kNull) throw Fault(Code::NullReference, "null cannot be a key of a map");
}

template <Mode A, Mode B = Mode::Constant>
void explainFetch(const Op& op, Slot* frame, Machine& machine) {
  fetchOrThrow(op, 1, A, frame, machine);
  fetchOrThrow(op, 2, B, frame, machine);
}

/// Picks the instance of a handler template for a mode: `make` is called with the mode as a constant.
template <typename Make>
OpHandler forMode(Mode mode, Make make) {
  switch (mode) {
    case Mode::Frame: return make(std::integral_constant<Mode, Mode::Frame>());
    case Mode::Constant: return make(std::integral_constant<Mode, Mode::Constant>());
    case Mode::Attribute: return make(std::integral_constant<Mode, Mode::Attribute>());
    case Mode::Item: return make(std::integral_constant<Mode, Mode::Item>());
  }
  return nullptr;
}

}  // namespace pbml::vm
