#pragma once

#include "host/engine/orders/resolver.hpp"

namespace pbml::host {

/// Gives a standing order the present names of its command and of its enums' values, where the rules have a `was` for
/// the ones that it has. So it outlasts the `was` itself.
void renameIn(OrderRecord& standing, Resolver& resolver, const Program& program);

}  // namespace pbml::host
