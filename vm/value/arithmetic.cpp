#include "vm/value/arithmetic.hpp"

#include <fmt/format.h>

#include "core/text/format_float.hpp"
#include "vm/value/fault.hpp"

namespace pbml::vm::arithmetic {

void throwArithmetic(std::string_view symbol, bool onFloats, Slot a, Slot b) {
  const auto text = [&](Slot number) { return onFloats ? formatFloat(asFloat(number)) : std::to_string(number); };
  if ((symbol == "/" || symbol == "%") && (onFloats ? asFloat(b) == 0 : b == 0)) {
    throw Fault(Code::DivisionByZero, fmt::format("{} {} {} divides by zero", text(a), symbol, text(b)));
  }
  if (onFloats)
    throw Fault(Code::NotANumber, fmt::format("{} {} {} is too large for a float", text(a), symbol, text(b)));
  throw Fault(Code::Overflow, fmt::format("{} {} {} does not fit an int", text(a), symbol, text(b)));
}

}  // namespace pbml::vm::arithmetic
