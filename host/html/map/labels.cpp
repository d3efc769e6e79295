#include "host/html/map/labels.hpp"

#include <algorithm>
#include <optional>

#include "core/text/terminal_text.hpp"
#include "host/html/map/drawing.hpp"

namespace pbml::html {

double Labeller::areaCovered(const Box& box) const {
  const auto shared = [&](const Box& other) {
    const auto along = [&](double Point::*axis) {
      return std::max(0.0, std::min(box.middle.*axis + box.reach.*axis, other.middle.*axis + other.reach.*axis) -
                               std::max(box.middle.*axis - box.reach.*axis, other.middle.*axis - other.reach.*axis));
    };
    return along(&Point::x) * along(&Point::y);
  };
  double area = shared(box) - shared({size_ * 0.5, size_ * 0.5});
  for (const Box& other : taken_) area += shared(other);
  return area;
}

Markup Labeller::label(Point middle, double radius, std::string_view text, std::string_view style) {
  constexpr size_t kLongestLabel = 18;
  constexpr Point kLetter{7, 13};
  const std::string shown = abbreviate(text, kLongestLabel);
  const Point reach{static_cast<double>(displayWidth(shown)) * kLetter.x / 2, kLetter.y / 2};
  const Point away = reach + Point{radius + 3, radius + 2};

  std::optional<Box> best;
  double least = reach.x * reach.y;
  for (const Point side : {Point{0, away.y}, Point{0, -away.y}, Point{away.x, 0}, Point{-away.x, 0}}) {
    const Box box{middle + side, reach};
    if (const double covered = areaCovered(box); covered + 1 < least) {
      least = covered;
      best = box;
    }
  }
  if (!best) return {};
  taken_.push_back(*best);
  return textAt(best->middle, style, shown);
}

}  // namespace pbml::html
