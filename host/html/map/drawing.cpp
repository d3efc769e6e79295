#include "host/html/map/drawing.hpp"

#include <cmath>

#include "core/text/utf8.hpp"
#include "host/engine/report/wording.hpp"
#include "host/html/markup.hpp"

namespace pbml::html {

Markup picture(std::string_view style, Point size, const Markup& content) {
  const Point whole{std::round(size.x), std::round(size.y)};
  return markup(
      R"(<svg class="map {}" viewBox="0 0 {} {}" width="{}" height="{}" role="img" aria-label="Map">{}</svg>)", style,
      whole.x, whole.y, whole.x, whole.y, content);
}

Markup textAt(Point middle, std::string_view style, std::string_view text) {
  return markup(R"(<text class="{}" x="{}" y="{}">{}</text>)", style, middle.x, middle.y, text);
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
    Markup points;
    for (const Point corner : corners) points.add("{},{} ", middle.x + corner.x * radius, middle.y + corner.y * radius);
    return markup(R"(<polygon class="shape" points="{}" fill="{}"/>)", points, colour);
  };
  switch (shape) {
    case Shape::Triangle: return polygon({{0, -1.2}, {1.05, 0.85}, {-1.05, 0.85}});
    case Shape::Square: return polygon({{-0.85, -0.85}, {0.85, -0.85}, {0.85, 0.85}, {-0.85, 0.85}});
    case Shape::Diamond: return polygon({{0, -1.2}, {1.2, 0}, {0, 1.2}, {-1.2, 0}});
    case Shape::Circle: break;
  }
  return markup(R"(<circle class="shape" cx="{}" cy="{}" r="{}" fill="{}"/>)", middle.x, middle.y, radius, colour);
}

Markup counterAt(Point middle, double radius, std::string_view symbol, std::string_view colour) {
  return shapeAt(middle, radius, Shape::Circle, colour) +
         markup(R"(<text class="symbol" x="{}" y="{}" font-size="{}" fill="{}">{}</text>)", middle.x, middle.y,
                radius * 1.2, inkOn(colour), symbol);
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
  return markup(R"(<g class="{}"><path d="M{} {}L{} {}" stroke="{}"/><path d="M{} {}L{} {}L{} {}Z" fill="{}"/></g>)",
                style, start.x, start.y, neck.x, neck.y, colour, tip.x, tip.y, neck.x + across.x, neck.y + across.y,
                neck.x - across.x, neck.y - across.y, colour);
}

}  // namespace pbml::html
