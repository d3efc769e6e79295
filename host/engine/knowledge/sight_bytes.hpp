#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "host/engine/knowledge/shown.hpp"

// A sight as bytes, kept so that the next turn's report can tell what has changed without playing this one again. The
// bytes are only a cache, and a release may change their layout.

namespace pbml::host {

std::string sightAsBytes(const Sight& sight);

/// Gives nothing unless this release's `sightAsBytes` could have written the bytes.
std::optional<Sight> sightFromBytes(std::string_view bytes);

/// Without its id.
std::string objectAsBytes(const ShownObject& object);

enum class Detail : uint8_t { WithoutAttributes, Whole };

/// The result has views into the bytes. It is nothing if they are damaged.
std::optional<ShownObject> objectFromBytes(int64_t id, std::string_view bytes, ShownMemory& memory, Detail detail);

}  // namespace pbml::host
