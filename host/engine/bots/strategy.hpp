#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace pbml::host {

inline constexpr int64_t kMostPlayouts = 10'000'000;

/// How a bot chooses its orders.
struct Strategy {
  enum class Kind : uint8_t {
    /// By the world's `botOrders`, or at random if it has none.
    World,
    Random,
    Search
  };

  Kind kind = Kind::World;
  /// Of a search; 0 for as many as take about a second.
  int64_t playouts = 0;

  /// Takes `world`, `random`, `search` or `search:1000`.
  static std::optional<Strategy> parse(std::string_view text);
  /// Says why `parse` does not take the text.
  static std::string faultOf(std::string_view text);
  std::string text() const;
  bool operator==(const Strategy&) const = default;
};

/// By the names of bots, as they are seated.
using Strategies = std::map<std::string, Strategy>;

/// A strategy as a person has asked for it.
struct StrategyWish {
  /// In any letter case. Empty for every bot that no other wish names.
  std::string bot;
  Strategy strategy;
};

/// Says why the wishes cannot be granted, or gives an empty string.
std::string grantWishes(std::span<const StrategyWish> wishes, std::span<const std::string> bots,
                        Strategies& strategies);

}  // namespace pbml::host
