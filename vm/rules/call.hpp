#pragma once

#include "vm/link/routine.hpp"
#include "vm/value/buffer.hpp"
#include "vm/world/origin.hpp"

namespace pbml::vm {

/// One run of a listener, or of an `enter` or `exit` block.
struct Call {
  const Routine* routine;
  Ref self;
  /// Of a listener. The arguments are frozen.
  const Slot* arguments = nullptr;
  EventId event = kNone;
  /// Of an `instead` listener.
  const Origin* origin = nullptr;
  /// Tells apart the random streams of calls that have the same object and name.
  uint32_t ordinal = 0;
};

using Calls = Buffer<Call>;

}  // namespace pbml::vm
