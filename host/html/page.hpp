#pragma once

#include <string>
#include <string_view>

#include "host/engine/report/report.hpp"

namespace pbml::html {

/// One page that needs no other file and holds no script and no token. `earlierJson` is the same player's JSON report
/// of the turn before, or empty.
std::string reportAsHtml(const host::Report& report, std::string_view earlierJson);

/// The page's CSS. No element has a style of its own, so its `main` can be shown under any policy that allows this.
std::string_view styleSheet();

}  // namespace pbml::html
