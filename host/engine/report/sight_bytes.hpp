#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "host/engine/report/shown.hpp"

// A sight as bytes, kept so that the next turn's report can tell what has changed without playing this one again. The
// bytes are only a cache, and a release may change their layout.

namespace pbml::host {

std::string sightAsBytes(const Sight& sight);

/// Gives nothing unless this release's `sightAsBytes` could have written the bytes.
std::optional<Sight> sightFromBytes(std::string_view bytes);

}  // namespace pbml::host
