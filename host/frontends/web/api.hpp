#pragma once

#include <span>
#include <string_view>

#include "host/frontends/web/call.hpp"

namespace pbml::web {

struct Route {
  std::string_view method;
  std::string_view path;
  /// Throws what `StoredGame` throws.
  Response (*answer)(const Call& call);
};

/// docs/routes.md describes them.
std::span<const Route> routes();

}  // namespace pbml::web
