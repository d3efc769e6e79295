#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/engine/state/state.hpp"
#include "vm/game.hpp"

namespace pbml::host {

/// When a bot is asked for orders.
enum class Occasion : uint8_t { Turn, Priority, Question };

/// Chooses for bots in place of the world's `botOrders`.
class Strategist {
 public:
  virtual ~Strategist() = default;

  /// Lines in the usual notation, or nothing to leave this bot to `botOrders`. It must not change the game.
  virtual std::optional<std::vector<std::string>> choose(vm::Game& game, const Seat& seat, Occasion occasion) = 0;
};

}  // namespace pbml::host
