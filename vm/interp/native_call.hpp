#pragma once

#include "vm/interp/machine.hpp"

namespace pbml::vm {

/// What a library function written in C++ is given. It borrows its arguments, gives a count with a result that is a
/// cell, and throws `Fault` on failure.
struct NativeCall {
  Machine& machine;
  /// The receiver first, if there is one.
  const Slot* arguments;
  /// Of the first argument.
  TypeId type;
  TypeId resultType;
  /// The receiver of a function that changes it in place, which is then not among the arguments.
  Slot* target = nullptr;
  /// The op that makes the call.
  const Op* op = nullptr;

  Slot operator[](size_t index) const { return arguments[index]; }
  const Program& program() const { return machine.state.program; }
};

}  // namespace pbml::vm
