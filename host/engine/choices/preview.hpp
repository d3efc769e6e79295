#pragma once

#include <span>

#include "host/engine/choices/rehearsal.hpp"

namespace pbml::host {

struct PreviewedOrder {
  vm::Order order;
  /// Of a priority order: whether it is sure to be taken in the step in which the game waits.
  bool isTakenNow = false;
};

/// Tries a player's orders as the turn would run them, and adds those that pass to the rehearsal. It gives a verdict
/// to each that has a guard, a domain or a count, or is marked `preview`.
void previewOrders(Rehearsal& rehearsal, std::span<PreviewedOrder> orders);

}  // namespace pbml::host
