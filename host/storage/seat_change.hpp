#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/engine/session/session.hpp"

namespace pbml::storage {

/// What `pbml seat` does to the state of a game.
struct SeatChange {
  enum class Kind : uint8_t { Bot, Human, Remove };

  Kind kind = Kind::Bot;
  std::string player;

  /// The form in which the history keeps it.
  std::vector<std::string> asArguments() const;
  static std::optional<SeatChange> fromArguments(const std::vector<std::string>& arguments);

  /// The player must be one of the session's.
  void applyTo(host::Session& session) const;
};

}  // namespace pbml::storage
