#pragma once

#include "host/engine/orders/checked_order.hpp"
#include "vm/game.hpp"
#include "vm/schedule/order.hpp"

namespace pbml::host {

/// Of an order that has readings. It names no object that is out of sight, unless a trial has accepted the order,
/// since that would tell whether the object still exists.
Gist gistOf(vm::Game& game, vm::Ref player, const vm::Order& order);

}  // namespace pbml::host
