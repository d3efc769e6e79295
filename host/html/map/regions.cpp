#include "host/html/map/regions.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

namespace pbml::html {
namespace {

/// Of a tile whose neighbours are 1 away.
constexpr std::array<Point, 6> kHexCorners = {
    {{0, -0.57735}, {0.5, -0.28868}, {0.5, 0.28868}, {0, 0.57735}, {-0.5, 0.28868}, {-0.5, -0.28868}}};
constexpr std::array<Point, 4> kSquareCorners = {{{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}}};
constexpr std::array<Point, 4> kHalfCompass = {{{1, 0}, {0.7071, 0.7071}, {0, 1}, {-0.7071, 0.7071}}};

/// The median distance from a site to its nearest neighbour, judged from a sample.
double usualSpacing(std::span<const Point> sites) {
  constexpr size_t kSample = 100;
  std::vector<double> squares;
  for (size_t index = 0; index < sites.size(); index += sites.size() / kSample + 1) {
    double least = 1e6;
    for (const Point other : sites) {
      if (other != sites[index]) least = std::min(least, (other - sites[index]).dot(other - sites[index]));
    }
    squares.push_back(least);
  }
  std::ranges::sort(squares);
  return std::sqrt(squares[squares.size() / 2]);
}

/// Keeps the part of a convex polygon that is nearer to `site` than to `other`.
void keepNearer(std::vector<Point>& corners, Point site, Point other) {
  const auto beyondBorder = [&](Point point) { return (point - (site + other) * 0.5).dot(other - site); };
  if (std::ranges::all_of(corners, [&](Point corner) { return beyondBorder(corner) <= 0; })) return;
  std::vector<Point> kept;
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

}  // namespace

Regions::Regions(std::span<const Spot> spots, const Projection& project, const View& view)
    : project_(project), hasBackdrop_(view.backdrop() != nullptr) {
  for (const Spot& spot : spots) {
    if (isRegion(spot)) sites_.push_back(project(spot.point));
  }
  if (sites_.empty() || project.tiling() != Tiling::Irregular) return;
  std::sort(sites_.begin(), sites_.end());
  reach_ = 1.5 * usualSpacing(sites_);
}

bool Regions::isRegion(const Spot& spot) const {
  return (!hasBackdrop_ && hasTerrain(spot.place())) || !outlineOf(spot.place()).empty();
}

std::string Regions::cornersOf(const Spot& spot) const {
  std::string text;
  const auto add = [&](Point corner) {
    fmt::format_to(std::back_inserter(text), FMT_COMPILE("{},{} "), std::lround(corner.x), std::lround(corner.y));
  };
  const Point middle = project_(spot.point);
  if (const std::vector<Point> outline = outlineOf(spot.place()); !outline.empty()) {
    for (const Point corner : outline) add(project_.nearestTo(spot.point, corner));
  } else if (project_.tiling() == Tiling::Irregular) {
    for (const Point corner : cellAround(middle)) add(corner);
  } else {
    const bool isHex = project_.tiling() == Tiling::Hexes;
    for (const Point corner : isHex ? std::span<const Point>(kHexCorners) : kSquareCorners)
      add(middle + corner * project_.scale());
  }
  return text;
}

std::vector<Point> Regions::cellAround(Point site) const {
  const Point size = project_.size();
  std::vector<Point> corners = {{0, 0}, {size.x, 0}, size, {0, size.y}};
  for (const Point direction : kHalfCompass) {
    keepNearer(corners, site, site + direction * (2 * reach_));
    keepNearer(corners, site, site - direction * (2 * reach_));
  }
  const double range = 2.2 * reach_;
  for (auto other = std::ranges::lower_bound(sites_, site.x - range, {}, &Point::x);
       other != sites_.end() && other->x <= site.x + range; ++other) {
    if (*other != site && std::abs(other->y - site.y) <= range) keepNearer(corners, site, *other);
  }
  return corners;
}

}  // namespace pbml::html
