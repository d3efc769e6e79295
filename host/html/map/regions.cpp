#include "host/html/map/regions.hpp"

namespace pbml::html {

std::vector<Point> regionAround(Point site, std::span<const Point> sites, Point pictureSize) {
  std::vector<Point> corners = {{0, 0}, {pictureSize.x, 0}, pictureSize, {0, pictureSize.y}};
  std::vector<Point> kept;
  for (const Point other : sites) {
    if (other == site) continue;
    const auto beyondBorder = [&](Point point) { return (point - (site + other) * 0.5).dot(other - site); };
    kept.clear();
    for (size_t index = 0; index < corners.size(); ++index) {
      const Point from = corners[index];
      const Point to = corners[(index + 1) % corners.size()];
      const double start = beyondBorder(from);
      const double end = beyondBorder(to);
      if (start <= 0) kept.push_back(from);
      if ((start <= 0) != (end <= 0)) kept.push_back(from + (to - from) * (start / (start - end)));
    }
    corners.swap(kept);
  }
  return corners;
}

}  // namespace pbml::html
