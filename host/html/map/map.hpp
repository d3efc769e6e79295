#pragma once

#include <string>

#include "host/html/view.hpp"

namespace pbml::html {

/// A board or a chart with its legend, or nothing if no object has a place. docs/web.md gives the conventions.
std::string mapFigure(const View& view);

}  // namespace pbml::html
