#include <fmt/format.h>
#include <sleef.h>

#include <bit>
#include <cmath>
#include <numbers>

#include "core/text/format_float.hpp"
#include "stdlib/functions.hpp"
#include "vm/value/arithmetic.hpp"
#include "vm/value/compare.hpp"

namespace pbml::stdlib {
namespace {

using vm::arithmetic::checked;

Slot wholeNumber(double rounded) {
  if (rounded >= -0x1p63 && rounded < 0x1p63) return static_cast<Slot>(rounded);
  throw Fault(Code::Overflow, fmt::format("{} does not fit an int", formatFloat(rounded)));
}

Slot finiteResult(double result, std::string_view function, const NativeCall& call, size_t arguments = 1) {
  if (std::isfinite(result)) return fromFloat(result);
  const std::string second = arguments == 2 ? ", " + formatFloat(asFloat(call[1])) : "";
  throw Fault(Code::NotANumber, fmt::format("`Math::{}({}{})` {}", function, formatFloat(asFloat(call[0])), second,
                                            std::isnan(result) ? "has no value" : "is infinite"));
}

bool isLess(const NativeCall& call, Slot a, Slot b) {
  return call.resultType == kFloatType ? asFloat(a) < asFloat(b) : a < b;
}

}  // namespace

Slot mathAbs(const NativeCall& call) {
  if (call.resultType == kFloatType) return fromFloat(std::abs(asFloat(call[0])));
  return call[0] < 0 ? checked<vm::arithmetic::IntSubtract>(0, call[0]) : call[0];
}

Slot mathMin(const NativeCall& call) { return isLess(call, call[1], call[0]) ? call[1] : call[0]; }
Slot mathMax(const NativeCall& call) { return isLess(call, call[0], call[1]) ? call[1] : call[0]; }
Slot mathClamp(const NativeCall& call) { return isLess(call, call[2], mathMax(call)) ? call[2] : mathMax(call); }

Slot mathFloor(const NativeCall& call) { return wholeNumber(std::floor(asFloat(call[0]))); }
Slot mathCeil(const NativeCall& call) { return wholeNumber(std::ceil(asFloat(call[0]))); }
Slot mathRound(const NativeCall& call) { return wholeNumber(std::round(asFloat(call[0]))); }
Slot mathTrunc(const NativeCall& call) { return wholeNumber(std::trunc(asFloat(call[0]))); }

Slot mathFloorDiv(const NativeCall& call) {
  const Slot quotient = checked<vm::arithmetic::IntDivide>(call[0], call[1]);
  return quotient * call[1] != call[0] && (call[0] < 0) != (call[1] < 0) ? quotient - 1 : quotient;
}

Slot mathFloorMod(const NativeCall& call) {
  const Slot remainder = checked<vm::arithmetic::IntRemainder>(call[0], call[1]);
  return remainder != 0 && (remainder < 0) != (call[1] < 0) ? remainder + call[1] : remainder;
}

Slot mathSqrt(const NativeCall& call) { return finiteResult(std::sqrt(asFloat(call[0])), "sqrt", call); }
Slot mathBitCount(const NativeCall& call) { return std::popcount(static_cast<uint64_t>(call[0])); }
Slot mathPi(const NativeCall& /*call*/) { return fromFloat(std::numbers::pi); }

// SLEEF's `cinz` functions use no fused multiply-add and give the same bits on every machine. Stored games depend on
// those bits. SLEEF 3.5 overflows a little sooner than later versions, so its limit is applied to them all.
double belowOverflow(double power) {
  constexpr double kLargestPower = 1.79769e308;
  return std::abs(power) > kLargestPower ? HUGE_VAL : power;
}
Slot mathPow(const NativeCall& call) {
  return finiteResult(belowOverflow(Sleef_cinz_powd1_u10purec(asFloat(call[0]), asFloat(call[1]))), "pow", call, 2);
}
Slot mathExp(const NativeCall& call) {
  return finiteResult(belowOverflow(Sleef_cinz_expd1_u10purec(asFloat(call[0]))), "exp", call);
}
Slot mathLog(const NativeCall& call) { return finiteResult(Sleef_cinz_logd1_u10purec(asFloat(call[0])), "log", call); }
Slot mathSin(const NativeCall& call) { return finiteResult(Sleef_cinz_sind1_u10purec(asFloat(call[0])), "sin", call); }
Slot mathCos(const NativeCall& call) { return finiteResult(Sleef_cinz_cosd1_u10purec(asFloat(call[0])), "cos", call); }
Slot mathAtan2(const NativeCall& call) {
  return fromFloat(Sleef_cinz_atan2d1_u10purec(asFloat(call[0]), asFloat(call[1])));
}

}  // namespace pbml::stdlib
