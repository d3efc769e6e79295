#pragma once

#include <memory>

#include "vm/link/linked.hpp"

namespace pbml::vm {

/// Null if the image is not to have one, or this build has no back end.
std::unique_ptr<Tier> makeNativeTier(const Linked& linked);

}  // namespace pbml::vm
