#pragma once

#include <vector>

#include "host/engine/orders/intake.hpp"
#include "host/engine/state/state.hpp"
#include "vm/game.hpp"

namespace pbml::host {

/// Why an order was not accepted, as its player may be told. It gives away nothing that they cannot see.
std::string reasonFor(const vm::Order& order, const Program& program);

/// Copies the VM's verdict to the order's record, and any run-time error to the host's list.
void recordVerdict(const vm::World& world, vm::Order& order, const Seat& seat, OrderRecord& record,
                   std::vector<OrderError>& errors);

/// Moves what the rules have said to the players into the state.
void collectMail(vm::Game& game, SessionState& state);

}  // namespace pbml::host
