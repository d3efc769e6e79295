#pragma once

#include <string>
#include <string_view>

#include "host/engine/report/report.hpp"
#include "host/html/view.hpp"

namespace pbml::html {

/// Makes one page that needs no other file and holds no script and no token. `earlier` is what the same player saw in
/// the turn before, or null.
std::string reportAsHtml(const host::Report& report, const host::Sight* earlier, const Backdrop* backdrop = nullptr);

/// Cards for an object and for whatever shares its place on the map.
std::string detailsAsHtml(const host::Report& report, const host::ShownObject& object);

/// The page's CSS. No element has a style of its own, so its `main` can be shown under any policy that allows this.
std::string_view styleSheet();

}  // namespace pbml::html
