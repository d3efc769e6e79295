#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/html/map/projection.hpp"

namespace pbml::html {

/// Finds the borders of the places that are drawn as regions.
class Regions {
 public:
  Regions(std::span<const Spot> spots, const Projection& project, const View& view);

  bool isRegion(const Spot& spot) const;
  bool empty() const { return sites_.empty(); }
  /// The corners in the picture, as the `points` of an SVG polygon.
  std::string cornersOf(const Spot& spot) const;

 private:
  /// The part of the picture that is nearer to the site than to any other, and within reach of it.
  std::vector<Point> cellAround(Point site) const;

  const Projection& project_;
  bool hasBackdrop_;
  /// The middles of the regions, sorted.
  std::vector<Point> sites_;
  /// Land farther than this from every known place is left blank.
  double reach_ = 0;
};

}  // namespace pbml::html
