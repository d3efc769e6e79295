#include "host/html/map/placement.hpp"

#include <algorithm>
#include <map>

namespace pbml::html {
namespace {

/// Nearer than this, no distance on a map overflows.
constexpr double kFarthestPoint = 1e100;

bool isDeviceOf(const ShownObject& parent, const ShownObject& child) {
  return std::ranges::any_of(parent.attributes,
                             [&](const ShownAttribute& attribute) { return attribute.holdsDevice(child.id); });
}

}  // namespace

std::optional<Point> ownPointOf(const ShownObject& object) {
  const std::optional<double> x = numberOf(object, "x");
  const std::optional<double> y = x ? numberOf(object, "y") : std::nullopt;
  if (!x || !y || std::abs(*x) > kFarthestPoint || std::abs(*y) > kFarthestPoint) return std::nullopt;
  return Point{*x, *y};
}

std::optional<Point> pointOf(const ShownObject& object, const Sight& sight) {
  if (const std::optional<Point> own = ownPointOf(object)) return own;
  for (const std::optional<int64_t> id : {referenceOf(object, "at"), referenceOf(object, "location"), object.parent}) {
    const ShownObject* place = id ? sight.find(*id) : nullptr;
    if (place == nullptr || isDeviceOf(*place, object)) continue;
    if (const std::optional<Point> point = ownPointOf(*place)) return point;
  }
  return std::nullopt;
}

bool isDislodged(const ShownObject& object) { return flagOf(object, "dislodged"); }

std::vector<Spot> spotsOf(const Report& report) {
  std::vector<Spot> spots;
  std::map<Point, size_t> indexes;
  const auto put = [&](const ShownObject& object, std::optional<Point> point) {
    if (!point) return;
    const auto index = indexes.try_emplace(*point, spots.size());
    if (index.second) spots.push_back({*point, {}});
    spots[index.first->second].objects.push_back(&object);
  };
  for (const ShownObject& object : report.objects) put(object, ownPointOf(object));
  for (const ShownObject& object : report.objects) {
    if (!ownPointOf(object)) put(object, pointOf(object, report));
  }
  for (Spot& spot : spots) {
    if (spot.objects.size() > 2)
      std::stable_partition(spot.objects.begin() + 1, spot.objects.end(),
                            [](const ShownObject* piece) { return !isDislodged(*piece); });
  }
  return spots;
}

}  // namespace pbml::html
