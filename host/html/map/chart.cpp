#include "host/html/map/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>
#include "core/text/terminal_text.hpp"
#include "core/text/unicode.hpp"
#include "host/html/map/drawing.hpp"
#include "host/html/map/labels.hpp"
#include "host/html/map/marks.hpp"
#include "host/html/map/projection.hpp"
#include "host/html/map/regions.hpp"
#include "host/html/markup.hpp"

namespace pbml::html {
namespace {

/// Past this, labels are not fitted in between things, since the cost of that grows with its square.
constexpr size_t kMostDetailedSpots = 400;
constexpr size_t kMostLinks = 10'000;
/// Where the pieces on a place stand, at a distance of 1. Below is kept for the label.
constexpr std::array<Point, 5> kPiecePlaces = {{{0.72, -0.72}, {-0.72, -0.72}, {1, 0.12}, {-1, 0.12}, {0, -1.05}}};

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
      : spots_(spots),
        view_(view),
        project_(spots, view),
        regions_(spots, project_, view),
        labeller_(project_.size()) {}

  Chart paint() {
    const Point size = project_.size();
    Markup svg = markup(R"(<rect class="ground" width="{}" height="{}"/>)", size.x, size.y);
    if (const Backdrop* backdrop = view_.backdrop()) {
      svg.add(R"(<image width="{}" height="{}" href="data:image/svg+xml;base64,{}"/>)", size.x, size.y,
              backdrop->svgInBase64);
    }
    const bool isSpace = regions_.empty() && view_.backdrop() == nullptr;
    svg += isSpace ? halos() + links() : regions();
    for (const Spot& spot : spots_) svg += arrowsFrom(spot);
    svg += worldsMarks(view_, [&](Point start, Point point) { return project_.nearestTo(start, point); });
    for (const Spot& spot : spots_) svg += isRegion(spot) ? countersIn(spot) : markersAt(spot);
    for (const Spot& spot : spots_) svg += labelFor(spot);
    constexpr double kWidestOnPhone = 620;
    const std::string style = fmt::format("{}{}{}", isSpace ? "chart" : "regions", isTiled() ? " tiled" : "",
                                          size.x > kWidestOnPhone ? " wide" : "");
    return {picture(style, size, svg), legend()};
  }

 private:
  bool isDetailed() const { return spots_.size() <= kMostDetailedSpots; }
  bool isTiled() const { return project_.tiling() != Tiling::Irregular; }
  bool isRegion(const Spot& spot) const { return regions_.isRegion(spot); }

  /// The land's outlines lie under it, so that they show only along the water.
  Markup regions() const {
    Markup water;
    Markup coasts;
    Markup land;
    for (const Spot& spot : spots_) {
      if (!isRegion(spot)) continue;
      const ShownObject& place = spot.place();
      const std::string corners = regions_.cornersOf(spot);
      const bool isWet = isWater(textOf(place, "terrain"));
      const std::string_view colour = ownColourOf(place);
      std::string_view style = isWet ? "water" : "land";
      if (view_.backdrop() != nullptr) style = "clear";
      Markup shape = colour.empty() ? markup(R"(<polygon class="{}" points="{}"/>)", style, corners)
                                    : markup(R"(<polygon class="coloured" points="{}" fill="{}"/>)", corners, colour);
      if (place.owner)
        shape.add(R"(<polygon class="tint" points="{}" fill="{}"/>)", corners,
                  view_.colourOf(view_.report().at(*place.owner)));
      if (style == "land" && !isTiled() && isDetailed()) coasts.add(R"(<polygon class="coast" points="{}"/>)", corners);
      (isWet ? water : land) += tappable(shape, place, place, project_(spot.point), view_);
    }
    return water + coasts + land;
  }

  /// They show at a glance who holds which part of the map.
  Markup halos() const {
    Markup svg;
    for (const Spot& spot : spots_) {
      if (!spot.place().owner || !isDetailed()) continue;
      const Point middle = project_(spot.point);
      svg.add(R"(<circle class="halo" cx="{}" cy="{}" r="24" fill="{}"/>)", middle.x, middle.y,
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
    Markup path;
    for (const auto& link : ends) {
      const Point from = project_(link.first);
      const Point to = project_.nearestTo(link.first, link.second);
      path.add("M{} {}L{} {}", from.x, from.y, to.x, to.y);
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
        arrows.insert(arrowBetween(project_.nearestTo(spot.point, *from), here, 12, "trail", colour));
      }
      const std::optional<int64_t> goal = referenceOf(*object, "destination");
      if (const auto to = goal ? pointOf(view_.report().at(*goal), view_.report()) : std::nullopt) {
        arrows.insert(arrowBetween(here, project_.nearestTo(spot.point, *to), 12, "course", colour));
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

  Markup marker(const ShownObject& object, const Spot& spot, Point middle, double radius) {
    const std::string symbol = symbolOf(object);
    const std::string_view colour = view_.colourOf(object);
    if (!symbol.empty()) radius += 2;
    if (!isDetailed() && regions_.empty()) radius /= 2;
    if (isDetailed()) labeller_.keepClear(middle, radius);
    Markup shape =
        symbol.empty() ? shapeAt(middle, radius, shapeOf(object), colour) : counterAt(middle, radius, symbol, colour);
    if (isDislodged(object))
      shape.add(R"(<circle class="ousted" cx="{}" cy="{}" r="{}"/>)", middle.x, middle.y, radius + 2);
    return tappable(shape, object, spot.place(), middle, view_);
  }

  Markup piecesRound(const Spot& spot, std::span<const ShownObject* const> pieces) {
    constexpr double kOrbit = 19;
    const size_t drawn = pieces.size() > kPiecePlaces.size() ? kPiecePlaces.size() - 1 : pieces.size();
    const auto placeOf = [&](size_t index) { return project_(spot.point) + kPiecePlaces[index] * kOrbit; };
    Markup svg;
    for (size_t index = 0; index < drawn; ++index)
      svg += marker(*pieces[index], spot, placeOf(index), isDislodged(*pieces[index]) ? 8 : 5.5);
    if (drawn < pieces.size())
      svg += textAt(placeOf(drawn) - Point{0, 5}, "label", fmt::format("+{}", pieces.size() - drawn));
    return svg;
  }

  Markup markersAt(const Spot& spot) {
    const Point middle = project_(spot.point);
    Markup svg = marker(spot.place(), spot, middle, 8);
    if (flagOf(spot.place(), "marked")) {
      svg.add(R"(<circle class="ring" cx="{}" cy="{}" r="12"/>)", middle.x, middle.y);
    }
    return svg + piecesRound(spot, std::span(spot.objects).subspan(1));
  }

  /// A region needs no marker, so the piece that holds it takes the middle.
  Markup countersIn(const Spot& spot) {
    std::span<const ShownObject* const> pieces = std::span(spot.objects).subspan(1);
    const bool isHeld = !pieces.empty() && !isDislodged(*pieces.front());
    const Point middle = project_(spot.point);
    Markup svg;
    if (flagOf(spot.place(), "marked")) {
      const Point dot = isHeld ? middle + Point{-19, 0} : middle;
      svg.add(R"(<circle class="pip" cx="{}" cy="{}" r="3.5"/>)", dot.x, dot.y);
    }
    if (isHeld) svg += marker(*pieces.front(), spot, middle, 11);
    return svg + piecesRound(spot, pieces.subspan(isHeld ? 1 : 0));
  }

  Markup labelFor(const Spot& spot) {
    const ShownObject& place = spot.place();
    const std::string_view style = isWater(textOf(place, "terrain")) ? "label afloat" : "label";
    if (isRegion(spot) && (isTiled() || !isDetailed())) {
      // Many tiles share a name, so a `label` that is empty asks for none.
      const std::string_view caption = valueOf(place, "label") == nullptr ? place.name : textOf(place, "label");
      return caption.empty() ? Markup() : textAt(project_(spot.point) + Point{0, 19}, style, abbreviate(caption, 12));
    }
    const std::string_view caption = captionOf(place);
    if (caption.empty() || !isDetailed()) return {};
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
  Regions regions_;
  Labeller labeller_;

  /// Those that are drawn as shapes, in the order of the shapes.
  std::vector<std::string_view> classes_;
};

}  // namespace

Chart drawChart(std::span<const Spot> spots, const View& view) { return ChartPainter(spots, view).paint(); }

}  // namespace pbml::html
