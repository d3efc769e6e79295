#pragma once

#include <span>

#include "host/html/map/placement.hpp"
#include "host/html/view.hpp"

namespace pbml::html {

struct Chart {
  Markup svg;
  /// List items that say which class each shape stands for.
  Markup legend;
};

/// A picture, to scale, of spots that lie anywhere. There must be at least one, or a backdrop.
Chart drawChart(std::span<const Spot> spots, const View& view);

}  // namespace pbml::html
