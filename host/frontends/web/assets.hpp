#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "core/io/embedded_file.hpp"
#include "modules/web/interface.hpp"

namespace pbml::web {

/// A file of the players' page. These are the same for every game.
std::optional<Response> assetAt(std::string_view path);

std::optional<Response> assetAmong(std::span<const EmbeddedFile> files, std::string_view path);

}  // namespace pbml::web
