#include "host/engine/bots/strategy.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/text/typed_text.hpp"
#include "host/engine/rules/words.hpp"

namespace pbml::host {

namespace {

constexpr std::array<std::string_view, 3> kStrategyNames = {"world", "random", "search"};

}  // namespace

std::optional<Strategy> Strategy::parse(std::string_view text) {
  const size_t colon = text.find(':');
  const auto* const name = std::ranges::find(kStrategyNames, keyOf(text.substr(0, colon)));
  if (name == kStrategyNames.end()) return std::nullopt;
  Strategy strategy{static_cast<Kind>(name - kStrategyNames.begin())};
  if (colon == std::string_view::npos) return strategy;
  strategy.playouts = parseCount(text.substr(colon + 1)).value_or(0);
  if (strategy.kind != Kind::Search || strategy.playouts < 1 || strategy.playouts > kMostPlayouts) return std::nullopt;
  return strategy;
}

std::string Strategy::faultOf(std::string_view text) {
  return fmt::format("a strategy is random, search, search:PLAYOUTS (1 to {}) or world, not {}", kMostPlayouts,
                     echo(text));
}

std::string grantWishes(std::span<const StrategyWish> wishes, std::span<const std::string> bots,
                        Strategies& strategies) {
  if (!wishes.empty() && bots.empty()) return "a strategy is for a bot, and there is none; seat one with --bot NAME";
  Strategies named;
  for (const StrategyWish& wish : wishes) {
    const auto bot = std::ranges::find(bots, keyOf(wish.bot), keyOf);
    if (!wish.bot.empty() && bot == bots.end())
      return fmt::format("{} is no bot, and so has no strategy; the bots are {}", echo(wish.bot),
                         fmt::join(bots, ", "));
    if (!named.emplace(wish.bot.empty() ? "" : *bot, wish.strategy).second)
      return fmt::format("{} is given two strategies", wish.bot.empty() ? "every bot" : *bot);
  }
  for (const std::string& bot : bots) {
    const auto found = named.find(named.contains(bot) ? bot : "");
    if (found != named.end()) strategies[bot] = found->second;
  }
  return {};
}

std::string Strategy::text() const {
  const std::string_view name = kStrategyNames.at(static_cast<size_t>(kind));
  return playouts == 0 ? std::string(name) : fmt::format("{}:{}", name, playouts);
}

}  // namespace pbml::host
