#pragma once

#include <functional>

#include "host/html/map/point.hpp"
#include "host/html/view.hpp"

namespace pbml::html {

/// Gives the place in the picture of a point of the game, as it is reached from another.
using Locator = std::function<Point(Point start, Point point)>;

/// What the world draws through its objects' `marks`. docs/maps.md gives the conventions.
Markup worldsMarks(const View& view, const Locator& locate);

}  // namespace pbml::html
