#pragma once

#include <string>
#include <string_view>

#include "host/html/map/point.hpp"
#include "host/html/view.hpp"

namespace pbml::html {

// The pieces of SVG that boards and charts share. Points are in the picture's units.

/// The `svg` element. It is shown at about its own size, where there is room.
Markup picture(std::string_view style, Point size, const Markup& content);
Markup textAt(Point middle, std::string_view style, std::string_view text);
/// Names the object and its owner.
std::string tipFor(const ShownObject& object, const View& view);

/// Gives a shape a tooltip, and tells the players' page what it is, at which place, and where its middle lies.
Markup tappable(const Markup& shape, const ShownObject& object, const ShownObject& place, Point middle,
                const View& view);
/// Its `symbol`, cut to fit.
std::string symbolOf(const ShownObject& object);

enum class Shape : uint8_t { Circle, Triangle, Square, Diamond };
inline constexpr size_t kShapes = 4;

Markup shapeAt(Point middle, double radius, Shape shape, std::string_view colour);
/// A disc with a symbol on it.
Markup counterAt(Point middle, double radius, std::string_view symbol, std::string_view colour);
/// It stops short of both points by `gap`; nothing if they are too close for that.
Markup arrowBetween(Point from, Point to, double gap, std::string_view style, std::string_view colour);

}  // namespace pbml::html
