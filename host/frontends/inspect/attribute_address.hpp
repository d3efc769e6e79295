#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "host/engine/session/session.hpp"

namespace pbml::host {

/// One attribute of one object, in terms that hold across saves and upgrades.
struct AttributeAddress {
  int64_t id = 0;
  std::string attribute;
};

/// The text names no attribute, or several.
class BadAddress : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reads `Argo.hull`, where the object may also be `7`, `Ship#7` or `world`, and references lead on: `Argo.gun.ammo`.
/// Nothing if there is no such object; throws `BadAddress` at any other fault.
std::optional<AttributeAddress> findAttribute(const Session& session, std::string_view text);

}  // namespace pbml::host
