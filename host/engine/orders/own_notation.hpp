#pragma once

#include <span>
#include <vector>

#include "host/engine/knowledge/view_world.hpp"
#include "host/engine/orders/sheet.hpp"

namespace pbml::host {

/// The orders and refusals that the world's `rewriteOrders` makes of lines as they were typed, by line and then as it
/// lists them. Throws `vm::Fault`.
std::vector<SheetLine> rewriteOrders(ViewWorld& view, std::span<const SheetLine> typed);

}  // namespace pbml::host
