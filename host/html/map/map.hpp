#pragma once

#include "host/html/view.hpp"

namespace pbml::html {

/// A board or a chart with its legend, or nothing if no object has a place. docs/maps.md gives the conventions.
Markup mapFigure(const View& view);

}  // namespace pbml::html
