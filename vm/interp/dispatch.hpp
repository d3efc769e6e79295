#pragma once

#include "vm/interp/machine.hpp"
#include "vm/value/list.hpp"

// Threaded dispatch: each op's handler ends by jumping to the next one's, with the machine's few hot values in argument
// registers. Where the compiler cannot promise that jump, handlers return to a loop instead.

#define PBML_OP(name)                                                                                          \
  int64_t name([[maybe_unused]] const Op* op, [[maybe_unused]] Slot* frame, [[maybe_unused]] Machine& machine, \
               [[maybe_unused]] int64_t budget, [[maybe_unused]] Slot latest, [[maybe_unused]] double latestFloat)

#if PBML_HAS_TAIL_CALLS
#define PBML_TAIL_CALL [[clang::musttail]]
#define PBML_GO(target, value)                                                     \
  do {                                                                             \
    op = (target);                                                                 \
    PBML_TAIL_CALL return op->run(op, frame, machine, budget, value, latestFloat); \
  } while (false)
#else
#define PBML_TAIL_CALL
#define PBML_GO(target, value) return machine.next = {target, value, latestFloat}, budget
#endif

#define PBML_NEXT PBML_GO(op + 1, 0)
#define PBML_JUMP PBML_GO(reinterpret_cast<const Op*>(reinterpret_cast<const char*>(op) + op->extra), 0)
/// Puts the result in the op's `slot`, and gives it to the next op as `latest`.
#define PBML_YIELD(result)             \
  frame[op->slot] = latest = (result); \
  PBML_GO(op + 1, latest)
/// Leaves a rare case to another handler, so that this one needs no stack frame.
#define PBML_HAND_OVER(...) PBML_TAIL_CALL return (__VA_ARGS__)(op, frame, machine, budget, 0, latestFloat)

namespace pbml::vm {

/// The work of an op that is not worth fusing. It may throw, but must then leave its operands as they were.
using SlowBody = void (*)(const Op& op, Slot* frame, Machine& machine);

/// Turns the exception being handled into a failure of the op's routine. Gives `kFailed`.
int64_t failWithException(const Op* op, Slot* frame, Machine& machine);

template <SlowBody Body>
[[gnu::noinline]] PBML_OP(slow) {
  machine.budget = budget;
  try {
    Body(*op, frame, machine);
  } catch (...) {
    return failWithException(op, frame, machine);
  }
  budget = machine.budget;
  // The op may be standing in for one that promises the next its result.
  latest = frame[op->slot];
  latestFloat = asFloat(latest);
  PBML_GO(op + 1, latest);
}

/// As `PBML_HAND_OVER`, to a slow body that serves all modes of a fused op and finds them in the machine.
#define PBML_HAND_OVER_MODES(a, b, ...) \
  do {                                  \
    machine.modes = {a, b};             \
    PBML_HAND_OVER(slow<__VA_ARGS__>);  \
  } while (false)

/// Gets an operand, or says that it cannot. For `Latest`, `value` must hold it already.
template <Mode From>
[[gnu::always_inline]] inline bool fetch(const Operand& operand, const Slot* frame, const Machine& machine,
                                         Slot& value) {
  if constexpr (From == Mode::Constant) {
    value = operand.bits();
  } else if constexpr (From == Mode::Frame) {
    value = frame[operand.first];
  } else if constexpr (From == Mode::Field) {
    value = asCell(frame[operand.first])->slots()[operand.second];
  } else if constexpr (From == Mode::Attribute) {
    const Ref object = frame[operand.first];
    if (object == kNull) [[unlikely]]
      return false;
    value = machine.columns[operand.second][rowOf(object)];
  } else if constexpr (From == Mode::Item) {
    Cell* const list = asCell(frame[operand.first]);
    const auto index = static_cast<uint64_t>(frame[operand.second]);
    if (list == nullptr || index >= list->size) [[unlikely]]
      return false;
    value = list->slots()[index];
  }
  return true;
}

/// Get an operand in the machine's `modes`, or throw the reason why they cannot.
Slot fetchA(const Op& op, const Slot* frame, const Machine& machine);
Slot fetchB(const Op& op, const Slot* frame, const Machine& machine);
void explainFetch(const Op& op, Slot* frame, Machine& machine);

/// `doing` is what the code wanted: "read", "call".
Fault nullReference(std::string_view doing, std::string_view member, Span span = {});
inline void requireObject(Ref object, std::string_view doing, std::string_view member) {
  if (object == kNull) throw nullReference(doing, member);
}

inline void requireKey(const PathStep& step, Slot key) {
  if (step.objectKey && key == kNull) throw Fault(Code::NullReference, "null cannot be a key of a map");
}

/// Picks the instance of a handler template for a mode: `make` is called with the mode as a constant.
template <typename Make>
OpHandler forMode(Mode mode, Make make) {
  switch (mode) {
    case Mode::Latest:
    case Mode::Frame: return make(std::integral_constant<Mode, Mode::Frame>());
    case Mode::Constant: return make(std::integral_constant<Mode, Mode::Constant>());
    case Mode::Attribute: return make(std::integral_constant<Mode, Mode::Attribute>());
    case Mode::Field: return make(std::integral_constant<Mode, Mode::Field>());
    case Mode::Item: return make(std::integral_constant<Mode, Mode::Item>());
  }
  return nullptr;
}

/// The same for a handler that can take `Latest`.
template <typename Make>
OpHandler forModeOrLatest(Mode mode, Make make) {
  return mode == Mode::Latest ? make(std::integral_constant<Mode, Mode::Latest>()) : forMode(mode, make);
}

/// The same for two operands, of which one may be `Latest`.
template <typename Make>
OpHandler forModes(Mode a, Mode b, Make make) {
  if (b == Mode::Latest) {
    return forMode(a, [&](auto first) { return make(first, std::integral_constant<Mode, Mode::Latest>()); });
  }
  return forModeOrLatest(a, [&](auto first) { return forMode(b, [&](auto second) { return make(first, second); }); });
}

}  // namespace pbml::vm
