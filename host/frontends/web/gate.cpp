#include "host/frontends/web/gate.hpp"

#include <strings.h>

#include "host/storage/secrets.hpp"

namespace pbml::web {

void Gate::setTokens(std::map<std::string, std::string> tokens) {
  const std::lock_guard lock(mutex_);
  tokens_ = std::move(tokens);
}

bool Gate::holdsToken(std::string_view authorization, std::string_view token) {
  constexpr std::string_view kScheme = "Bearer ";
  return authorization.size() >= kScheme.size() &&
         ::strncasecmp(authorization.data(), kScheme.data(), kScheme.size()) == 0 &&
         storage::tokenFits(authorization.substr(kScheme.size()), token);
}

std::optional<std::string> Gate::playerOf(std::string_view authorization) const {
  const std::lock_guard lock(mutex_);
  std::optional<std::string> found;
  for (const auto& [player, token] : tokens_) {
    if (holdsToken(authorization, token)) found = player;
  }
  return found;
}

Gate::Ticket::Ticket(Gate& gate, std::string player) : gate_(gate), player_(std::move(player)) {
  constexpr int kMostWaiting = 32;
  const std::lock_guard lock(gate_.mutex_);
  valid_ = ++gate_.waiting_[player_] <= kMostWaiting;
}

Gate::Ticket::~Ticket() {
  const std::lock_guard lock(gate_.mutex_);
  --gate_.waiting_[player_];
}

}  // namespace pbml::web
