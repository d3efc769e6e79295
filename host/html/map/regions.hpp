#pragma once

#include <span>
#include <vector>

#include "host/html/map/point.hpp"

namespace pbml::html {

/// The corners of that part of a picture which is nearer to `site` than to any other of `sites`: its Voronoi cell.
std::vector<Point> regionAround(Point site, std::span<const Point> sites, Point pictureSize);

}  // namespace pbml::html
