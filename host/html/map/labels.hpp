#pragma once

#include <string_view>
#include <vector>

#include "host/html/map/point.hpp"
#include "host/html/markup.hpp"

namespace pbml::html {

/// Puts labels beside things, clear of each other and of the picture's edges.
class Labeller {
 public:
  explicit Labeller(Point pictureSize) : size_(pictureSize) {}

  void keepClear(Point middle, double radius) { taken_.push_back({middle, {radius, radius}}); }
  /// SVG for the text, at the side of the thing where it covers least; nothing if it would be unreadable anywhere.
  Markup label(Point middle, double radius, std::string_view text, std::string_view style);

 private:
  struct Box {
    Point middle;
    Point reach;
  };

  double areaCovered(const Box& box) const;

  Point size_;
  std::vector<Box> taken_;
};

}  // namespace pbml::html
