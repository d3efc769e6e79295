#include "host/html/map/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>
#include "core/text/unicode.hpp"
#include "host/html/map/drawing.hpp"
#include "host/html/map/labels.hpp"
#include "host/html/map/regions.hpp"
#include "host/html/markup.hpp"

namespace pbml::html {
namespace {

/// Past this, there are no labels or regions, whose cost grows with its square.
constexpr size_t kMostDetailedSpots = 400;
constexpr size_t kMostLinks = 10'000;
constexpr double kChartMargin = 40;
/// Where the pieces on a place stand, at a distance of 1. Below is kept for the label.
constexpr std::array<Point, 5> kPiecePlaces = {{{0.72, -0.72}, {-0.72, -0.72}, {1, 0.12}, {-1, 0.12}, {0, -1.05}}};

/// From the game's coordinates, in which y grows upward, to the picture's.
class Projection {
 public:
  explicit Projection(std::span<const Spot> spots) {
    Point lowest = spots.front().point;
    Point highest = lowest;
    for (const Spot& spot : spots) {
      lowest = {std::min(lowest.x, spot.point.x), std::min(lowest.y, spot.point.y)};
      highest = {std::max(highest.x, spot.point.x), std::max(highest.y, spot.point.y)};
    }
    const Point extent = highest - lowest;
    const double side = std::clamp(std::sqrt(static_cast<double>(spots.size())) * 100, 340.0, 820.0);
    scale_ = side / std::max({extent.x, extent.y, 1e-100});
    centre_ = (lowest + highest) * 0.5;
    size_ = {std::round(std::max(extent.x * scale_, side * 0.75) + 2 * kChartMargin),
             std::round(std::max(extent.y * scale_, side * 0.25) + 2 * kChartMargin)};
  }

  Point size() const { return size_; }
  /// A point far outside the picture is brought nearer.
  Point operator()(Point point) const {
    constexpr double kFarOutside = 1e5;
    return size_ * 0.5 + Point{std::clamp((point.x - centre_.x) * scale_, -kFarOutside, kFarOutside),
                               std::clamp((centre_.y - point.y) * scale_, -kFarOutside, kFarOutside)};
  }

 private:
  double scale_ = 1;
  Point centre_;
  Point size_;
};

bool isWater(std::string_view terrain) {
  const std::string key = foldCase(terrain);
  return key == "sea" || key == "water" || key == "ocean" || key == "lake";
}

std::string_view captionOf(const ShownObject& object) {
  const std::string_view label = textOf(object, "label");
  return label.empty() ? object.name : label;
}

class ChartPainter {
 public:
  ChartPainter(std::span<const Spot> spots, const View& view)
      : spots_(spots), view_(view), project_(spots), labeller_(project_.size()) {
    for (const Spot& spot : spots) {
      if (isRegion(spot)) sites_.push_back(project_(spot.point));
    }
  }

  Chart paint() {
    const Point size = project_.size();
    Markup svg = markup(R"(<rect class="ground" width="{}" height="{}"/>)", size.x, size.y);
    svg += sites_.empty() ? halos() + links() : regions();
    for (const Spot& spot : spots_) svg += arrowsFrom(spot);
    for (const Spot& spot : spots_) svg += isRegion(spot) ? countersIn(spot) : markersAt(spot);
    if (isDetailed()) {
      for (const Spot& spot : spots_) svg += labelFor(spot);
    }
    constexpr double kWidestOnPhone = 620;
    const std::string style =
        fmt::format("{}{}", sites_.empty() ? "chart" : "regions", size.x > kWidestOnPhone ? " wide" : "");
    return {picture(style, size, svg), legend()};
  }

 private:
  bool isDetailed() const { return spots_.size() <= kMostDetailedSpots; }
  bool isRegion(const Spot& spot) const { return isDetailed() && !textOf(spot.place(), "terrain").empty(); }

  /// The land's outlines lie under it, so that they show only along the water.
  Markup regions() const {
    Markup water;
    Markup coasts;
    Markup land;
    for (const Spot& spot : spots_) {
      if (!isRegion(spot)) continue;
      const ShownObject& place = spot.place();
      std::string corners;
      for (const Point corner : regionAround(project_(spot.point), sites_, project_.size())) {
        corners += fmt::format("{:.0f},{:.0f} ", corner.x, corner.y);
      }
      const auto polygon = [&](std::string_view style) {
        return markup(R"(<polygon class="{}" points="{}"/>)", style, corners);
      };
      const bool isWet = isWater(textOf(place, "terrain"));
      Markup shape = polygon(isWet ? "water" : "land");
      if (place.owner || !ownColourOf(place).empty()) {
        shape.add(R"(<g fill="{}">{}</g>)", view_.colourOf(place), polygon("tint"));
      }
      if (!isWet) coasts += polygon("coast");
      (isWet ? water : land) += withTooltip(shape, place, view_);
    }
    return water + coasts + land;
  }

  /// They show at a glance who holds which part of the map.
  Markup halos() const {
    Markup svg;
    for (const Spot& spot : spots_) {
      if (!spot.place().owner || !isDetailed()) continue;
      const Point middle = project_(spot.point);
      svg.add(R"(<circle class="halo" cx="{:.1f}" cy="{:.1f}" r="24" fill="{}"/>)", middle.x, middle.y,
              view_.colourOf(spot.place()));
    }
    return svg;
  }

  void addLinks(const Spot& spot, const ShownValue& list, std::set<std::pair<Point, Point>>& ends) const {
    for (const ShownValue& item : list.items) {
      if (item.kind != ShownValue::Kind::Object || ends.size() == kMostLinks) continue;
      const std::optional<Point> other = ownPointOf(view_.report().at(item.integer));
      if (other && *other != spot.point) ends.insert(std::minmax(spot.point, *other));
    }
  }

  Markup links() const {
    std::set<std::pair<Point, Point>> ends;
    for (const Spot& spot : spots_) {
      for (const ShownAttribute& attribute : spot.place().attributes) {
        if (attribute.value.kind == ShownValue::Kind::List) addLinks(spot, attribute.value, ends);
      }
    }
    std::string path;
    for (const auto& link : ends) {
      const Point from = project_(link.first);
      const Point to = project_(link.second);
      path += fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", from.x, from.y, to.x, to.y);
    }
    return path.empty() ? Markup() : markup("<path class=\"link\" d=\"{}\"/>\n", path);
  }

  Markup arrowsFrom(const Spot& spot) const {
    const Point here = project_(spot.point);
    std::set<Markup> arrows;
    for (const ShownObject* object : spot.objects) {
      const std::string_view colour = view_.colourOf(*object);
      const ShownObject* before = view_.before(*object);
      if (const auto from = before == nullptr ? std::nullopt : pointOf(*before, *view_.earlier())) {
        arrows.insert(arrowBetween(project_(*from), here, 12, "trail", colour));
      }
      const std::optional<int64_t> goal = referenceOf(*object, "destination");
      if (const auto to = goal ? pointOf(view_.report().at(*goal), view_.report()) : std::nullopt) {
        arrows.insert(arrowBetween(here, project_(*to), 12, "course", colour));
      }
    }
    Markup svg;
    for (const Markup& arrow : arrows) svg += arrow;
    return svg;
  }

  Shape shapeOf(const ShownObject& object) {
    auto known = std::ranges::find(classes_, object.className);
    if (known == classes_.end()) known = classes_.insert(known, object.className);
    return static_cast<Shape>(static_cast<size_t>(known - classes_.begin()) % kShapes);
  }

  Markup marker(const ShownObject& object, Point middle, double radius) {
    const std::string symbol = symbolOf(object);
    const std::string_view colour = view_.colourOf(object);
    if (!symbol.empty()) radius += 2;
    if (!isDetailed()) radius /= 2;
    labeller_.keepClear(middle, radius);
    return withTooltip(
        symbol.empty() ? shapeAt(middle, radius, shapeOf(object), colour) : counterAt(middle, radius, symbol, colour),
        object, view_);
  }

  /// The objects from `first` on, round the spot.
  Markup piecesRound(const Spot& spot, size_t first) {
    constexpr double kOrbit = 19;
    const size_t count = spot.objects.size() - first;
    const size_t drawn = count > kPiecePlaces.size() ? kPiecePlaces.size() - 1 : count;
    const auto placeOf = [&](size_t index) { return project_(spot.point) + kPiecePlaces[index] * kOrbit; };
    Markup svg;
    for (size_t index = 0; index < drawn; ++index) svg += marker(*spot.objects[first + index], placeOf(index), 5.5);
    if (drawn < count) svg += textAt(placeOf(drawn) - Point{0, 5}, "label", fmt::format("+{}", count - drawn));
    return svg;
  }

  Markup markersAt(const Spot& spot) {
    const Point middle = project_(spot.point);
    Markup svg = marker(spot.place(), middle, 8);
    if (flagOf(spot.place(), "marked")) {
      svg.add(R"(<circle class="ring" cx="{:.1f}" cy="{:.1f}" r="12"/>)", middle.x, middle.y);
    }
    return svg + piecesRound(spot, 1);
  }

  /// A region needs no marker, so its first piece takes the middle.
  Markup countersIn(const Spot& spot) {
    const bool isHeld = spot.objects.size() > 1;
    const Point middle = project_(spot.point);
    Markup svg;
    if (flagOf(spot.place(), "marked")) {
      const Point dot = isHeld ? middle + Point{-19, 0} : middle;
      svg.add(R"(<circle class="pip" cx="{:.1f}" cy="{:.1f}" r="3.5"/>)", dot.x, dot.y);
    }
    if (!isHeld) return svg;
    svg += marker(*spot.objects[1], middle, 11);
    return svg + piecesRound(spot, 2);
  }

  Markup labelFor(const Spot& spot) {
    const ShownObject& place = spot.place();
    const std::string_view caption = captionOf(place);
    if (caption.empty()) return {};
    const std::string_view style = isWater(textOf(place, "terrain")) ? "label afloat" : "label";
    double radius = isRegion(spot) ? 14 : 10;
    if (isRegion(spot) && spot.objects.size() == 1) radius = flagOf(place, "marked") ? 4 : -8;
    return labeller_.label(project_(spot.point), radius, caption, style);
  }

  Markup legend() const {
    if (classes_.size() < 2) return {};
    Markup items;
    for (size_t index = 0; index < classes_.size(); ++index) {
      items.add(R"(<li><svg class="dot" viewBox="0 0 10 10">{}</svg>{}</li>)",
                shapeAt({5, 5}, 4, static_cast<Shape>(index % kShapes), "currentColor"), classes_[index]);
    }
    return items;
  }

  std::span<const Spot> spots_;
  const View& view_;
  Projection project_;
  Labeller labeller_;
  /// The middles of the regions.
  std::vector<Point> sites_;
  /// Those that are drawn as shapes, in the order of the shapes.
  std::vector<std::string_view> classes_;
};

}  // namespace

Chart drawChart(std::span<const Spot> spots, const View& view) { return ChartPainter(spots, view).paint(); }

}  // namespace pbml::html
