#pragma once

#include <vector>

#include "host/engine/session/session.hpp"

namespace pbml::host {

/// Of the lines before a sheet's header and after its `end`, those that would have been good orders, and any further
/// header. Each is `Waiting`, with a reason that says why it is ignored.
std::vector<CheckedOrder> ignoredOrders(Session& session, SeatId seat, const OrderSheet& sheet);

}  // namespace pbml::host
