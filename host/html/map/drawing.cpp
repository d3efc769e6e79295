#include "host/html/map/drawing.hpp"

#include <fmt/core.h>

#include <fmt/format.h>
#include <cmath>
#include "core/text/utf8.hpp"
#include "host/engine/report/wording.hpp"
#include "host/html/markup.hpp"

namespace pbml::html {

Markup picture(std::string_view style, Point size, const Markup& content) {
  return markup(R"(<svg class="map {0}" viewBox="0 0 {1:.0f} {2:.0f}" width="{1:.0f}" height="{2:.0f}" )"
                R"(role="img" aria-label="Map">{3}</svg>)",
                style, size.x, size.y, content);
}

Markup textAt(Point middle, std::string_view style, std::string_view text) {
  return markup(R"(<text class="{}" x="{:.1f}" y="{:.1f}">{}</text>)", style, middle.x, middle.y, text);
}

std::string tipFor(const ShownObject& object, const View& view) {
  std::string tip = host::labelOf(object);
  if (object.owner && *object.owner != object.id) tip += ", of " + host::labelOf(view.report().at(*object.owner));
  return tip;
}

Markup tappable(const Markup& shape, const ShownObject& object, const ShownObject& place, Point middle,
                const View& view) {
  Markup group =
      markup(R"(<g data-id="{}" data-x="{}" data-y="{}")", object.id, std::lround(middle.x), std::lround(middle.y));
  if (&place != &object) group.add(R"( data-at="{}")", place.id);
  if (object.seenIn) {
    group += R"( class="remembered")";
  } else if (object.owner == view.report().playerId) {
    group += R"( class="mine")";
  }
  group.add("><title>{}</title>{}</g>\n", tipFor(object, view), shape);
  return group;
}

std::string symbolOf(const ShownObject& object) {
  constexpr std::string_view kNotAsEmoji = "\uFE0E";
  const std::string_view whole = textOf(object, "symbol");
  std::string symbol(whole.substr(0, offsetOfCodePoint(whole, 2)));
  // Phones draw some signs, such as a pawn, as emoji, which take no colour.
  if (symbol.size() == 3 && countCodePoints(symbol) == 1) symbol += kNotAsEmoji;
  return symbol;
}

Markup shapeAt(Point middle, double radius, Shape shape, std::string_view colour) {
  const auto polygon = [&](std::initializer_list<Point> corners) {
    std::string points;
    for (const Point corner : corners) {
      points += fmt::format("{:.1f},{:.1f} ", middle.x + corner.x * radius, middle.y + corner.y * radius);
    }
    return markup(R"(<polygon class="shape" points="{}" fill="{}"/>)", points, colour);
  };
  switch (shape) {
    case Shape::Triangle: return polygon({{0, -1.2}, {1.05, 0.85}, {-1.05, 0.85}});
    case Shape::Square: return polygon({{-0.85, -0.85}, {0.85, -0.85}, {0.85, 0.85}, {-0.85, 0.85}});
    case Shape::Diamond: return polygon({{0, -1.2}, {1.2, 0}, {0, 1.2}, {-1.2, 0}});
    case Shape::Circle: break;
  }
  return markup(R"(<circle class="shape" cx="{:.1f}" cy="{:.1f}" r="{:.1f}" fill="{}"/>)", middle.x, middle.y, radius,
                colour);
}

Markup counterAt(Point middle, double radius, std::string_view symbol, std::string_view colour) {
  return shapeAt(middle, radius, Shape::Circle, colour) +
         markup(R"(<text class="symbol" x="{:.1f}" y="{:.1f}" font-size="{:.1f}" fill="{}">{}</text>)", middle.x,
                middle.y, radius * 1.2, inkOn(colour), symbol);
}

Markup arrowBetween(Point from, Point to, double gap, std::string_view style, std::string_view colour) {
  constexpr double kHead = 8;
  const double length = (to - from).length();
  if (length < 2 * gap + kHead) return {};
  const Point along = (to - from) * (1 / length);
  const Point across{-along.y * kHead / 2, along.x * kHead / 2};
  const Point start = from + along * gap;
  const Point tip = to - along * gap;
  const Point neck = tip - along * kHead;
  return markup(R"(<g class="{0}"><path d="M{2:.1f} {3:.1f}L{4:.1f} {5:.1f}" stroke="{1}"/>)"
                R"(<path d="M{6:.1f} {7:.1f}L{8:.1f} {9:.1f}L{10:.1f} {11:.1f}Z" fill="{1}"/></g>)",
                style, colour, start.x, start.y, neck.x, neck.y, tip.x, tip.y, neck.x + across.x, neck.y + across.y,
                neck.x - across.x, neck.y - across.y);
}

}  // namespace pbml::html
