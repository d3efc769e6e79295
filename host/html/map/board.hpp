#pragma once

#include <span>

#include "host/html/map/placement.hpp"
#include "host/html/view.hpp"

namespace pbml::html {

/// A picture of squares, if the world gives `columns` and `rows` or the spots fill a grid; else nothing.
Markup drawBoard(std::span<const Spot> spots, const View& view);

}  // namespace pbml::html
