#pragma once

#include <cstdint>
#include <memory>

#include "vm/link/plans.hpp"

namespace pbml::vm {

/// One replacement of an event by an `instead` listener. Whatever the listener's block emits comes from it, and so do
/// the emits of an answer to a question that the block asks. An origin never changes once it is made, so events,
/// questions and copies of a game can share it.
struct Origin : std::enable_shared_from_this<Origin> {
  /// A chain of this many is endless.
  static constexpr uint32_t kLongestChain = 1'000;

  /// Where the replaced event itself came from; null if it was emitted by ordinary code.
  std::shared_ptr<const Origin> earlier;
  /// How many replacements the chain has, this one included.
  uint32_t length = 1;

  /// Among the listeners of the replacer's class. After a restore it is `kNone` if either is gone.
  uint32_t listener = kNone;
  Ref replacer = kNull;

  // The replaced event and its reach, which an `emit` of the same event keeps unless it names another.
  EventId event = kNone;
  Range range;
  Ref anchor = kNull;
};

}  // namespace pbml::vm
