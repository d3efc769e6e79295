#include <fmt/format.h>

#include <functional>

#include "vm/interp/ops.hpp"
#include "vm/value/arithmetic.hpp"

namespace pbml::vm::ops {
namespace {

using namespace arithmetic;  // NOLINT(google-build-using-namespace): its operators are this file's subject

template <typename Number, template <typename> typename Compare>
struct Comparison {
  static constexpr std::string_view kSymbol = {};
  static bool holds(Slot a, Slot b) { return Compare<Number>()(std::bit_cast<Number>(a), std::bit_cast<Number>(b)); }
  static bool apply(Slot a, Slot b, Slot& result) {
    result = static_cast<Slot>(holds(a, b));
    return true;
  }
};

void explainCount(const Op& op, Slot* frame, Machine& /*machine*/) { checked<IntAdd>(frame[op.slot], 1); }

template <typename Operator>
void explainOperator(const Op& op, Slot* frame, Machine& machine) {
  const Slot a = fetchA(op, frame, machine);
  checked<Operator>(a, fetchB(op, frame, machine));
}

template <typename Operator, Mode A, Mode B>
PBML_OP(computeBinary) {
  Slot a = kOnFloats<Operator> ? fromFloat(latestFloat) : latest;
  Slot b = a;
  Slot result = 0;
  if (!fetch<A>(op->a, frame, machine, a) || !fetch<B>(op->b, frame, machine, b) || !Operator::apply(a, b, result))
      [[unlikely]] {
    PBML_HAND_OVER_MODES(A, B, explainOperator<Operator>);
  }
  if constexpr (kOnFloats<Operator>) {
    latestFloat = asFloat(result);
    frame[op->slot] = result;
    PBML_NEXT;
  }
  PBML_YIELD(result);
}

uint64_t highProduct(uint64_t a, uint64_t b) {
  __extension__ using Product = unsigned __int128;
  return static_cast<uint64_t>((Product{a} * b) >> 64U);
}

/// `extra` is the divisor, and `b` is 2^64 over it, rounded up. That gives the exact result for a dividend of 32 bits,
/// and for a larger one at most 1 too much.
template <bool Remainder, Mode A>
PBML_OP(divideByReciprocal) {
  Slot a = latest;
  if (!fetch<A>(op->a, frame, machine, a)) [[unlikely]]
    PBML_HAND_OVER_MODES(A, Mode::Constant, explainFetch);
  const auto dividend = static_cast<uint64_t>(a);
  const auto divisor = static_cast<uint64_t>(op->extra);
  const auto reciprocal = static_cast<uint64_t>(op->b.bits());
  if (dividend <= UINT32_MAX) [[likely]] {
    PBML_YIELD(
        static_cast<Slot>(Remainder ? highProduct(reciprocal * dividend, divisor) : highProduct(reciprocal, dividend)));
  }
  if (a < 0) {
    PBML_YIELD(Remainder ? a % op->extra : a / op->extra);
  }
  const uint64_t estimate = highProduct(reciprocal, dividend);
  const auto left = static_cast<Slot>(dividend - estimate * divisor);
  PBML_YIELD(Remainder ? (left < 0 ? left + op->extra : left)
                       : static_cast<Slot>(estimate) - static_cast<Slot>(left < 0));
}

/// Has no branch to mispredict.
template <typename Compare, Mode A>
PBML_OP(addOneIf) {
  Slot a = 0;
  if (!fetch<A>(op->a, frame, machine, a)) [[unlikely]]
    PBML_HAND_OVER_MODES(A, Mode::Constant, explainFetch);
  Slot count = 0;
  const auto added = static_cast<Slot>(Compare::holds(a, op->b.bits()));
  if (!IntAdd::apply(frame[op->slot], added, count)) [[unlikely]]
    PBML_HAND_OVER(slow<explainCount>);
  frame[op->slot] = count;
  PBML_NEXT;
}

template <Mode A>
PBML_OP(squareRootOf) {
  if constexpr (A != Mode::Latest) latestFloat = asFloat(frame[op->extra]);
  if (latestFloat < 0) [[unlikely]]
    PBML_HAND_OVER(slow<callNative>);
  latestFloat = std::sqrt(latestFloat);
  frame[op->slot] = fromFloat(latestFloat);
  PBML_NEXT;
}

template <typename Compare, Mode A, Mode B>
PBML_OP(jumpIf) {
  Slot a = latest;
  Slot b = latest;
  if (!fetch<A>(op->a, frame, machine, a) || !fetch<B>(op->b, frame, machine, b)) [[unlikely]] {
    PBML_HAND_OVER_MODES(A, B, explainFetch);
  }
  if (Compare::holds(a, b)) PBML_JUMP;
  PBML_NEXT;
}

template <typename Operator>
OpHandler instanceOf(Mode a, Mode b) {
  return forModes(a, b, [](auto first, auto second) -> OpHandler {
    return computeBinary<Operator, decltype(first)::value, decltype(second)::value>;
  });
}

template <typename Result, typename Use>
Result withComparison(Opcode opcode, Use use) {
  switch (opcode) {
    case Opcode::IntEqual: return use(Comparison<Slot, std::equal_to>());
    case Opcode::IntNotEqual: return use(Comparison<Slot, std::not_equal_to>());
    case Opcode::IntLess: return use(Comparison<Slot, std::less>());
    case Opcode::IntLessEqual: return use(Comparison<Slot, std::less_equal>());
    case Opcode::IntGreater: return use(Comparison<Slot, std::greater>());
    case Opcode::IntGreaterEqual: return use(Comparison<Slot, std::greater_equal>());
    case Opcode::FloatEqual: return use(Comparison<double, std::equal_to>());
    case Opcode::FloatNotEqual: return use(Comparison<double, std::not_equal_to>());
    case Opcode::FloatLess: return use(Comparison<double, std::less>());
    case Opcode::FloatLessEqual: return use(Comparison<double, std::less_equal>());
    case Opcode::FloatGreater: return use(Comparison<double, std::greater>());
    case Opcode::FloatGreaterEqual: return use(Comparison<double, std::greater_equal>());
    default: return {};
  }
}

template <typename Result, typename Use>
Result withOperator(Opcode opcode, Use use) {
  switch (opcode) {
    case Opcode::IntAdd: return use(IntAdd());
    case Opcode::IntSubtract: return use(IntSubtract());
    case Opcode::IntMultiply: return use(IntMultiply());
    case Opcode::IntDivide: return use(IntDivide());
    case Opcode::IntRemainder: return use(IntRemainder());
    case Opcode::BitAnd: return use(Total<bitAnd>());
    case Opcode::BitOr: return use(Total<bitOr>());
    case Opcode::BitXor: return use(Total<bitXor>());
    case Opcode::ShiftLeft: return use(Total<shiftLeft>());
    case Opcode::ShiftRight: return use(Total<shiftRight>());
    case Opcode::FloatAdd: return use(Float<'+'>());
    case Opcode::FloatSubtract: return use(Float<'-'>());
    case Opcode::FloatMultiply: return use(Float<'*'>());
    case Opcode::FloatDivide: return use(Float<'/'>());
    case Opcode::FloatRemainder: return use(Float<'%'>());
    default: return {};
  }
}

void explainNegation(const Op& op, Slot* frame, Machine& /*machine*/) {
  throw Fault(Code::Overflow, fmt::format("the opposite of {} does not fit an int", frame[op.a.first]));
}

}  // namespace

OpHandler binary(Opcode opcode, Mode a, Mode b) {
  if (const auto handler =
          withOperator<OpHandler>(opcode, [&](auto which) { return instanceOf<decltype(which)>(a, b); })) {
    return handler;
  }
  return withComparison<OpHandler>(opcode, [&](auto which) {
    return forMode(b, [](auto second) -> OpHandler {
      return computeBinary<decltype(which), Mode::Frame, decltype(second)::value>;
    });
  });
}

Op divideByConstant(Opcode opcode, Mode mode, Operand a, int32_t divisor) {
  const OpHandler handler = forModeOrLatest(mode, [&](auto first) -> OpHandler {
    constexpr Mode kMode = decltype(first)::value;
    return opcode == Opcode::IntRemainder ? divideByReciprocal<true, kMode> : divideByReciprocal<false, kMode>;
  });
  return {handler, 0, divisor, a, Operand::ofBits(static_cast<Slot>(UINT64_MAX / static_cast<uint64_t>(divisor) + 1))};
}

OpHandler extremum(Extremum which, Mode a, Mode b) {
  return which == Extremum::Min ? instanceOf<Total<lesser>>(a, b) : instanceOf<Total<greater>>(a, b);
}

std::optional<Slot> fold(Opcode opcode, Slot a, Slot b) {
  const auto compute = [&](auto which) {
    Slot result = 0;
    return decltype(which)::apply(a, b, result) ? std::optional(result) : std::nullopt;
  };
  const auto result = withOperator<std::optional<Slot>>(opcode, compute);
  return result ? result : withComparison<std::optional<Slot>>(opcode, compute);
}

OpHandler compareAndJump(Opcode comparison, Mode a, Mode b) {
  return withComparison<OpHandler>(comparison, [&](auto which) {
    return forModes(a, b, [](auto first, auto second) -> OpHandler {
      return jumpIf<decltype(which), decltype(first)::value, decltype(second)::value>;
    });
  });
}

PBML_OP(intToFloat) {
  frame[op->slot] = fromFloat(static_cast<double>(frame[op->a.first]));
  PBML_NEXT;
}

PBML_OP(negate) {
  if (frame[op->a.first] == INT64_MIN) [[unlikely]]
    PBML_HAND_OVER(slow<explainNegation>);
  frame[op->slot] = -frame[op->a.first];
  PBML_NEXT;
}

PBML_OP(intAbs) {
  if (frame[op->extra] == INT64_MIN) [[unlikely]]
    PBML_HAND_OVER(slow<callNative>);
  frame[op->slot] = std::abs(frame[op->extra]);
  PBML_NEXT;
}

OpHandler squareRoot(Mode a) { return a == Mode::Latest ? squareRootOf<Mode::Latest> : squareRootOf<Mode::Frame>; }

OpHandler countIf(Opcode comparison, Mode a) {
  return withComparison<OpHandler>(comparison, [&](auto which) {
    return forMode(a, [](auto first) -> OpHandler { return addOneIf<decltype(which), decltype(first)::value>; });
  });
}

}  // namespace pbml::vm::ops
