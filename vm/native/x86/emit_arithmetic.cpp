#include <algorithm>
#include <bit>

#include "vm/ir/inputs.hpp"
#include "vm/native/x86/emitter.hpp"

namespace pbml::vm::native {

void Emitter::emitIntOperator(asmjit::InstId instruction, bool mayOverflow) {
  // The inputs stay as they are until the result is known to be good, since a failure needs them.
  const x86::Gp result = cc_.newInt64();
  move(result, valueOf(input(0)));
  const asmjit::Operand right = integerOperand(input(1));
  cc_.emit(instruction, result, right);
  if (mayOverflow) cc_.jo(failure());
  define(now().result, result);
}

void Emitter::emitShift(asmjit::InstId instruction) {
  const x86::Gp result = copyOf(integer(input(0)));
  if (input(1).isConstant()) {
    cc_.emit(instruction, result, asmjit::imm(input(1).bits & 63));
  } else {
    cc_.emit(instruction, result, copyOf(integer(input(1))).r8());
  }
  define(now().result, result);
}

namespace {

/// Granlund and Montgomery's division by multiplying and shifting, which is exact for every dividend.
struct Reciprocal {
  explicit Reciprocal(int64_t divisor)
      : shift(static_cast<int>(std::bit_width(static_cast<uint64_t>(divisor - 1))) - 1),
        factor(static_cast<Slot>((Wide{1} << (64 + shift)) / divisor + 1)) {}

  int shift;
  Slot factor;
};

}  // namespace

x86::Gp Emitter::quotientByConstant(const x86::Gp& dividend, int64_t divisor) {
  const Reciprocal reciprocal(divisor);
  const x86::Gp low = constant(reciprocal.factor);
  const x86::Gp quotient = cc_.newInt64();
  cc_.imul(quotient, low, dividend);
  cc_.add(quotient, dividend);
  cc_.sar(quotient, reciprocal.shift);
  const x86::Gp sign = copyOf(dividend);
  cc_.sar(sign, 63);
  cc_.sub(quotient, sign);
  return quotient;
}

// The dividend of a remainder is seldom negative, and any other needs no correction for its sign.
void Emitter::emitRemainderByConstant(const x86::Gp& dividend, int64_t divisor) {
  const x86::Gp remainder = copyOf(dividend);
  const Label done = cc_.newLabel();
  const auto subtractMultiple = [=, this](const x86::Gp& quotient) {
    const asmjit::Operand factor = integerOperand(input(1));
    cc_.emit(x86::Inst::kIdImul, quotient, factor);
    cc_.sub(remainder, quotient);
  };
  cc_.test(remainder, remainder);
  cc_.js(aside([=, this] {
    subtractMultiple(quotientByConstant(remainder, divisor));
    cc_.jmp(done);
  }));
  const Reciprocal reciprocal(divisor);
  const x86::Gp low = constant(reciprocal.factor);
  const x86::Gp quotient = cc_.newInt64();
  cc_.mul(quotient, low, remainder);
  cc_.shr(quotient, reciprocal.shift);
  subtractMultiple(quotient);
  cc_.bind(done);
  define(now().result, remainder);
}

void Emitter::emitDivision() {
  const bool wantsQuotient = now().is(Operation::IntDivide);
  const x86::Gp dividend = integer(input(0));
  if (input(1).isConstant() && input(1).bits >= 2) {
    if (wantsQuotient) return define(now().result, quotientByConstant(dividend, input(1).bits));
    return emitRemainderByConstant(dividend, input(1).bits);
  }
  const x86::Gp divisor = integer(input(1));
  const Label done = cc_.newLabel();
  // Only 0 and -1 can make the processor's division trap.
  const x86::Gp probe = cc_.newInt64();
  cc_.lea(probe, x86::ptr(divisor, 1));
  cc_.cmp(probe, 1);
  cc_.jbe(rareCase(done));
  const x86::Gp quotient = copyOf(dividend);
  const x86::Gp remainder = cc_.newInt64();
  cc_.cqo(remainder, quotient);
  cc_.idiv(remainder, quotient, divisor);
  define(now().result, wantsQuotient ? quotient : remainder);
  cc_.bind(done);
}

void Emitter::emitExtremum() {
  const x86::Gp result = copyOf(integer(input(0)));
  const x86::Gp other = integer(input(1));
  cc_.cmp(other, result);
  cc_.cmov(now().is(Operation::IntMin) ? x86::CondCode::kL : x86::CondCode::kG, result, other);
  define(now().result, result);
}

void Emitter::emitNegation() {
  const x86::Gp value = integer(input(0));
  const x86::Gp result = copyOf(value);
  cc_.neg(result);
  cc_.jo(failure());
  if (now().is(Operation::IntAbs)) cc_.cmovs(result, value);
  define(now().result, result);
}

void Emitter::emitIntToFloat() {
  const x86::Xmm result = cc_.newXmm();
  cc_.xorps(result, result);
  cc_.cvtsi2sd(result, integer(input(0)));
  define(now().result, result);
}

x86::CondCode Emitter::compare(Operation comparison) {
  using Code = x86::CondCode;
  // Both kinds of comparison stand in this order among the operations.
  constexpr std::array kOfInts = {Code::kE, Code::kNE, Code::kL, Code::kLE, Code::kG, Code::kGE};
  constexpr std::array kOfFloats = {Code::kE, Code::kNE, Code::kB, Code::kBE, Code::kA, Code::kAE};
  const auto after = [&](Operation first) { return static_cast<size_t>(comparison) - static_cast<size_t>(first); };
  if (comparison >= Operation::FloatEqual) {
    const x86::Xmm left = real(input(0));
    cc_.ucomisd(left, real(input(1)));
    return kOfFloats.at(after(Operation::FloatEqual));
  }
  const x86::Gp left = integer(input(0));
  cc_.emit(x86::Inst::kIdCmp, left, integerOperand(input(1)));
  return kOfInts.at(after(Operation::IntEqual));
}

x86::Gp Emitter::truthOf(x86::CondCode condition) {
  // A move, unlike `xor`, leaves the flags alone.
  const x86::Gp truth = constant(0);
  cc_.set(condition, truth.r8());
  return truth;
}

void Emitter::emitCountIf() {
  const x86::Gp count = truthOf(compare(static_cast<Operation>(now().first)));
  cc_.add(count, slot(now().changed));
  cc_.jo(failure());
  define(now().changed, count);
}

}  // namespace pbml::vm::native
