#pragma once

#include <span>

#include <functional>
#include "host/engine/choices/rehearsal.hpp"

namespace pbml::host {

struct PreviewedOrder {
  vm::Order order;
  /// Of a priority order: whether it is sure to be taken in the step in which the game waits.
  bool isTakenNow = false;
  /// For an order that has no readings, because an alias may yet give its names a meaning: reads it in the game as one
  /// of these steps would find it.
  std::function<std::vector<vm::Reading>(vm::Game&)> readIn = nullptr;
  std::vector<StepId> steps = {};
};

/// Tries a player's orders as the turn would run them, and adds those that pass to the rehearsal. It gives a verdict
/// to each that has a guard, a domain or a count, or is marked `preview`.
void previewOrders(Rehearsal& rehearsal, std::span<PreviewedOrder> orders);

}  // namespace pbml::host
