#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/html/map/placement.hpp"
#include "host/html/view.hpp"

namespace pbml::html {

/// How a map's regions are shaped, where they have no outlines of their own.
enum class Tiling : uint8_t { Irregular, Squares, Hexes };

bool hasTerrain(const ShownObject& place);

/// The corners in a place's `outline`, in the game's coordinates; none if it has fewer than three.
std::vector<Point> outlineOf(const ShownObject& place);

/// Goes from the game's coordinates, in which y grows upward, to the picture's.
class Projection {
 public:
  Projection(std::span<const Spot> spots, const View& view);

  Point size() const { return size_; }
  Tiling tiling() const { return tiling_; }
  /// The picture's units for one of the game's.
  double scale() const { return scale_; }

  Point operator()(Point point) const { return unwrapped(wrapped(point)); }
  /// Where `point` lies when it is reached by the shortest way from `start`, which may be over the edge.
  Point nearestTo(Point start, Point point) const;

 private:
  /// One direction of a world that may be joined at its edges.
  struct Axis {
    /// It is 0 if they are not joined.
    double period = 0;
    /// Where the picture is cut open.
    double seam = 0;

    double from(double start, double value) const;
  };

  static Axis axisOf(std::span<const Spot> spots, const View& view, std::string_view attribute,
                     double Point::*coordinate);
  void fit(std::span<const Spot> spots);
  Point wrapped(Point point) const { return {x_.from(x_.seam, point.x), y_.from(y_.seam, point.y)}; }
  /// A point far outside the picture is brought nearer.
  Point unwrapped(Point point) const;

  Tiling tiling_;
  Axis x_;
  Axis y_;
  double scale_ = 1;
  /// It is 1 under a world's own picture, whose y grows downward.
  double down_ = -1;
  Point centre_;
  Point size_;
};

}  // namespace pbml::html
