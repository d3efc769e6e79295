#pragma once

#include <cmath>
#include <string_view>

#include "vm/value/slot.hpp"

/// The language's operators, each defined once for the interpreter and for constant folding. `apply` says whether
/// there is a result, and `throwArithmetic` why there is none.
namespace pbml::vm::arithmetic {

struct IntAdd {
  static constexpr std::string_view kSymbol = "+";
  static bool apply(Slot a, Slot b, Slot& result) { return !__builtin_add_overflow(a, b, &result); }
};
struct IntSubtract {
  static constexpr std::string_view kSymbol = "-";
  static bool apply(Slot a, Slot b, Slot& result) { return !__builtin_sub_overflow(a, b, &result); }
};
struct IntMultiply {
  static constexpr std::string_view kSymbol = "*";
  static bool apply(Slot a, Slot b, Slot& result) { return !__builtin_mul_overflow(a, b, &result); }
};
struct IntDivide {
  static constexpr std::string_view kSymbol = "/";
  static bool apply(Slot a, Slot b, Slot& result) {
    if (b == 0 || (b == -1 && a == INT64_MIN)) return false;
    result = a / b;
    return true;
  }
};
struct IntRemainder {
  static constexpr std::string_view kSymbol = "%";
  static bool apply(Slot a, Slot b, Slot& result) {
    if (b == 0) return false;
    result = b == -1 ? 0 : a % b;
    return true;
  }
};

/// An operator that cannot fail.
template <auto Compute>
struct Total {
  static constexpr std::string_view kSymbol = {};
  static bool apply(Slot a, Slot b, Slot& result) {
    result = Compute(a, b);
    return true;
  }
};
inline Slot bitAnd(Slot a, Slot b) { return a & b; }
inline Slot bitOr(Slot a, Slot b) { return a | b; }
inline Slot bitXor(Slot a, Slot b) { return a ^ b; }
inline Slot shiftLeft(Slot a, Slot b) { return static_cast<Slot>(static_cast<uint64_t>(a) << (b & 63)); }
inline Slot shiftRight(Slot a, Slot b) { return a >> (b & 63); }
inline Slot lesser(Slot a, Slot b) { return b < a ? b : a; }
inline Slot greater(Slot a, Slot b) { return a < b ? b : a; }

/// Cheaper than `std::isfinite` where the bits are wanted anyway.
inline bool isFinite(Slot bits) { return (static_cast<uint64_t>(bits) << 1U) < (uint64_t{0x7ff} << 53U); }

template <char Symbol>
struct Float {
  static constexpr char kLetter = Symbol;
  static constexpr std::string_view kSymbol{&kLetter, 1};
  static bool apply(Slot a, Slot b, Slot& result) {
    const double x = asFloat(a);
    const double y = asFloat(b);
    if constexpr (Symbol == '+') result = fromFloat(x + y);
    if constexpr (Symbol == '-') result = fromFloat(x - y);
    if constexpr (Symbol == '*') result = fromFloat(x * y);
    if constexpr (Symbol == '/') result = fromFloat(x / y);
    if constexpr (Symbol == '%') result = fromFloat(std::fmod(x, y));
    return isFinite(result);
  }
};

template <typename Operator>
inline constexpr bool kOnFloats = false;
template <char Symbol>
inline constexpr bool kOnFloats<Float<Symbol>> = true;

[[noreturn]] void throwArithmetic(std::string_view symbol, bool onFloats, Slot a, Slot b);

template <typename Operator>
Slot checked(Slot a, Slot b) {
  Slot result = 0;
  if (!Operator::apply(a, b, result)) throwArithmetic(Operator::kSymbol, kOnFloats<Operator>, a, b);
  return result;
}

}  // namespace pbml::vm::arithmetic
