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
  Slot a = fromFloat(latest);
  Slot b = fromFloat(latest);
  Slot result = 0;
  const bool fetched = (A == Mode::Latest || fetch<A>(op->a, frame, machine, a)) &&
                       (B == Mode::Latest || fetch<B>(op->b, frame, machine, b));
  if (!fetched || !Operator::apply(a, b, result)) [[unlikely]]
    PBML_HAND_OVER_MODES(A, B, explainOperator<Operator>);
  frame[op->slot] = result;
  if constexpr (kOnFloats<Operator>) latest = asFloat(result);
  PBML_NEXT;
}

/// `extra` is the divisor and `b` is 2^64 over it, rounded down, so the estimate is at most 1 too low.
template <bool Remainder, Mode A>
PBML_OP(divideByReciprocal) {
  __extension__ using Product = unsigned __int128;
  Slot a = 0;
  if (!fetch<A>(op->a, frame, machine, a)) [[unlikely]]
    PBML_HAND_OVER_MODES(A, Mode::Constant, explainFetch);
  const Slot divisor = op->extra;
  if (a < 0) {
    frame[op->slot] = Remainder ? a % divisor : a / divisor;
    PBML_NEXT;
  }
  const auto estimate =
      static_cast<Slot>((Product{static_cast<uint64_t>(a)} * static_cast<uint64_t>(op->b.bits())) >> 64U);
  const Slot left = a - estimate * divisor;
  frame[op->slot] =
      Remainder ? (left >= divisor ? left - divisor : left) : estimate + static_cast<Slot>(left >= divisor);
  PBML_NEXT;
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
  if constexpr (A != Mode::Latest) latest = asFloat(frame[op->extra]);
  if (latest < 0) [[unlikely]]
    PBML_HAND_OVER(slow<callNative>);
  latest = std::sqrt(latest);
  frame[op->slot] = fromFloat(latest);
  PBML_NEXT;
}

template <typename Compare, Mode A, Mode B>
PBML_OP(jumpIf) {
  Slot a = 0;
  Slot b = 0;
  if (!fetch<A>(op->a, frame, machine, a) || !fetch<B>(op->b, frame, machine, b)) [[unlikely]] {
    PBML_HAND_OVER_MODES(A, B, explainFetch);
  }
  if (Compare::holds(a, b)) PBML_JUMP;
  PBML_NEXT;
}

template <typename Make>
OpHandler forModes(Mode a, Mode b, Make make) {
  return forMode(a, [&](auto first) { return forMode(b, [&](auto second) { return make(first, second); }); });
}

template <typename Operator>
OpHandler instanceOf(Mode a, Mode b) {
  if constexpr (kOnFloats<Operator>) {
    if (b == Mode::Latest)
      return forMode(
          a, [](auto first) -> OpHandler { return computeBinary<Operator, decltype(first)::value, Mode::Latest>; });
    if (a == Mode::Latest)
      return forMode(
          b, [](auto second) -> OpHandler { return computeBinary<Operator, Mode::Latest, decltype(second)::value>; });
  }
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
  const OpHandler handler = forMode(mode, [&](auto first) -> OpHandler {
    constexpr Mode kMode = decltype(first)::value;
    return opcode == Opcode::IntRemainder ? divideByReciprocal<true, kMode> : divideByReciprocal<false, kMode>;
  });
  return {handler, 0, divisor, a, Operand::ofBits(static_cast<Slot>(UINT64_MAX / static_cast<uint64_t>(divisor)))};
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
