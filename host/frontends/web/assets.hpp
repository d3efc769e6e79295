#pragma once

#include <optional>
#include <string_view>

#include "modules/web/interface.hpp"

namespace pbml::web {

/// A file of the players' page. These are the same for every game.
std::optional<Response> assetAt(std::string_view path);

}  // namespace pbml::web
