#pragma once

#include <span>
#include <string>
#include <string_view>

#include "host/frontends/web/timekeeper.hpp"
#include "host/storage/stored_game.hpp"
#include "modules/web/interface.hpp"

namespace pbml::web {

/// A request whose token has been checked.
struct Call {
  const Request& request;
  const std::string& player;
  storage::StoredGame& game;
  Timekeeper& timekeeper;
};

struct Route {
  std::string_view method;
  std::string_view path;
  /// Throws what `StoredGame` throws.
  Response (*answer)(const Call& call);
};

/// docs/web.md describes them.
std::span<const Route> routes();

/// `{"error": …}`.
Response errorResponse(int status, std::string_view message);

}  // namespace pbml::web
