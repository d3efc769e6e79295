#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include <span>
#include "host/engine/session/session.hpp"

namespace pbml::host {

/// One attribute of one object, in terms that hold across saves and upgrades.
struct AttributeAddress {
  int64_t id = 0;
  std::string attribute;
  /// The way to a part of it: an index, a key or a field for each step, as `print` shows it, or an object's id.
  std::vector<std::string> keys = {};
};

/// The text names no attribute, or several.
class BadAddress : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reads `Argo.hull`, where the object may also be `7`, `Ship#7` or `world`, and references lead on: `Argo.gun.ammo`.
/// A part is `Argo.cargo[Ore]`, `Argo.route[0]` or `Argo.place.x`.
/// Nothing if there is no such object; throws `BadAddress` at any other fault.
std::optional<AttributeAddress> findAttribute(const Session& session, std::string_view text);

/// A part of a value, as one game has it.
struct PartPath {
  /// As in `vm::WriteInfo`.
  std::vector<vm::Value> keys;
  TypeId type = kNone;

  std::vector<vm::Slot> slots() const;
};

/// Nothing if the keys do not fit the type, or name an object that does not exist.
std::optional<PartPath> findPart(const vm::World& world, TypeId type, std::span<const std::string> keys);

/// Nothing if a list is too short. What a map lacks is zero.
std::optional<vm::Slot> partOf(const vm::Image& image, TypeId type, vm::Slot whole, const PartPath& part);

}  // namespace pbml::host
