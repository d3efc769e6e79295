#pragma once

#include <optional>
#include <vector>

#include "host/html/attributes.hpp"
#include "host/html/map/point.hpp"

namespace pbml::html {

/// Its own `x` and `y`.
std::optional<Point> ownPointOf(const ShownObject& object);
/// Those, or else those of what it is `at`, of its `location`, or of its parent unless it is a device.
std::optional<Point> pointOf(const ShownObject& object, const Sight& sight);

/// Whether it has been driven from the place where it still stands.
bool isDislodged(const ShownObject& object);

/// Everything that is at one point.
struct Spot {
  Point point;
  /// The first is the place, and the rest are the pieces on it, the dislodged ones last.
  std::vector<const ShownObject*> objects;

  const ShownObject& place() const { return *objects.front(); }
};

/// By the id of their places.
std::vector<Spot> spotsOf(const Report& report);

}  // namespace pbml::html
