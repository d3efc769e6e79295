#include "host/html/map/projection.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace pbml::html {
namespace {

constexpr double kWidestPicture = 820;
constexpr double kMargin = 40;
constexpr double kTile = 64;
constexpr double kMostTilesAcross = 1'000;
constexpr double kFarthest = 1e100;

bool isNearlyWhole(double number) { return std::abs(number) < 1e9 && std::abs(number - std::round(number)) < 1e-6; }

/// Places are tiles if they all lie on a lattice whose neighbours are 1 apart, as `Grid` and `Hex` lay them out.
Tiling tilingOf(std::span<const Spot> spots) {
  std::set<Point> sites;
  bool areSquares = true;
  bool areHexes = true;
  for (const Spot& spot : spots) {
    if (!hasTerrain(spot.place())) continue;
    const double row = spot.point.y / std::sqrt(0.75);
    areSquares = areSquares && isNearlyWhole(spot.point.x) && isNearlyWhole(spot.point.y);
    areHexes = areHexes && isNearlyWhole(row) && isNearlyWhole(spot.point.x - std::round(row) / 2);
    if (areSquares) sites.insert(spot.point);
  }
  if (!areSquares) return areHexes ? Tiling::Hexes : Tiling::Irregular;
  const auto hasNeighbour = [&](Point site) {
    return sites.contains(site + Point{1, 0}) || sites.contains(site + Point{0, 1});
  };
  return !sites.empty() && 3 * std::ranges::count_if(sites, hasNeighbour) >= std::ssize(sites) ? Tiling::Squares
                                                                                               : Tiling::Irregular;
}

}  // namespace

bool hasTerrain(const ShownObject& place) { return !textOf(place, "terrain").empty(); }

std::vector<Point> outlineOf(const ShownObject& place) {
  const ShownValue* list = valueOf(place, "outline");
  if (list == nullptr || list->kind != ShownValue::Kind::List || list->items.size() < 6) return {};
  const auto numberAt = [&](size_t index) {
    const ShownValue& item = list->items[index];
    return std::clamp(item.kind == ShownValue::Kind::Int ? static_cast<double>(item.integer) : item.real, -kFarthest,
                      kFarthest);
  };
  std::vector<Point> corners;
  for (size_t index = 1; index < list->items.size(); index += 2)
    corners.push_back({numberAt(index - 1), numberAt(index)});
  return corners;
}

double Projection::Axis::from(double start, double value) const {
  return period == 0 ? value : value - std::floor((value - start) / period) * period;
}

// The seam goes through the widest stretch of unknown land. If there is none, it goes opposite the reader.
Projection::Axis Projection::axisOf(std::span<const Spot> spots, const View& view, std::string_view attribute,
                                    double Point::*coordinate) {
  const ShownObject* world = view.report().find(host::kWorldId);
  const double period = world == nullptr ? 0 : numberOf(*world, attribute).value_or(0);
  if (period < 1e-9 || period > 1e9 || spots.empty()) return {};
  Axis axis{period};
  std::vector<double> places;
  for (const Spot& spot : spots) places.push_back(axis.from(0, spot.point.*coordinate));
  std::ranges::sort(places);
  double widest = 0;
  for (double before = places.back() - period; const double place : places) {
    if (place - before > widest) axis.seam = (before + place) / 2;
    widest = std::max(widest, place - std::exchange(before, place));
  }
  const auto home = std::ranges::find_if(spots, [&](const Spot& spot) {
    return std::ranges::any_of(spot.objects,
                               [&](const ShownObject* object) { return object->owner == view.report().playerId; });
  });
  if (widest <= 1 && home != spots.end()) axis.seam = home->point.*coordinate - period / 2 - 0.25;
  return axis;
}

Projection::Projection(std::span<const Spot> spots, const View& view) : tiling_(tilingOf(spots)) {
  if (const Backdrop* backdrop = view.backdrop()) {
    tiling_ = Tiling::Irregular;
    scale_ = kWidestPicture / std::max(backdrop->size.x, backdrop->size.y);
    down_ = 1;
    centre_ = backdrop->corner + backdrop->size * 0.5;
    size_ = backdrop->size * scale_;
    return;
  }
  x_ = axisOf(spots, view, "wrapX", &Point::x);
  y_ = axisOf(spots, view, "wrapY", &Point::y);
  fit(spots);
}

void Projection::fit(std::span<const Spot> spots) {
  Point lowest = wrapped(spots.front().point);
  Point highest = lowest;
  const auto include = [&](Point point) {
    lowest = {std::min(lowest.x, point.x), std::min(lowest.y, point.y)};
    highest = {std::max(highest.x, point.x), std::max(highest.y, point.y)};
  };
  double margin = 0;
  for (const Spot& spot : spots) {
    const Point middle = wrapped(spot.point);
    include(middle);
    const std::vector<Point> outline = outlineOf(spot.place());
    for (const Point corner : outline) include(middle + corner - spot.point);
    if (outline.empty()) margin = kMargin;
  }
  const Point extent = highest - lowest;
  const double longest = std::max({extent.x, extent.y, 1e-100});
  if (longest > kMostTilesAcross) tiling_ = Tiling::Irregular;
  const double root = std::sqrt(static_cast<double>(spots.size()));
  const double side =
      std::max(std::clamp(root * (margin == 0 ? 130 : 100), 340.0, margin == 0 ? 1100 : kWidestPicture), root * 40);
  scale_ = tiling_ == Tiling::Irregular ? side / longest : kTile;
  centre_ = (lowest + highest) * 0.5;
  size_ = {std::round(std::max(extent.x * scale_, side * 0.75) + 2 * margin),
           std::round(std::max(extent.y * scale_, side * 0.25) + 2 * margin)};
}

Point Projection::nearestTo(Point start, Point point) const {
  const Point here = wrapped(start);
  return unwrapped({x_.from(here.x - x_.period / 2, point.x), y_.from(here.y - y_.period / 2, point.y)});
}

Point Projection::unwrapped(Point point) const {
  constexpr double kFarOutside = 1e5;
  return size_ * 0.5 + Point{std::clamp((point.x - centre_.x) * scale_, -kFarOutside, kFarOutside),
                             std::clamp((point.y - centre_.y) * scale_ * down_, -kFarOutside, kFarOutside)};
}

}  // namespace pbml::html
