#pragma once

#include <cmath>

namespace pbml::html {

struct Point {
  double x = 0;
  double y = 0;

  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  Point operator*(double factor) const { return {x * factor, y * factor}; }
  double dot(Point other) const { return x * other.x + y * other.y; }
  double length() const { return std::sqrt(dot(*this)); }

  bool operator==(const Point&) const = default;
  bool operator<(const Point& other) const { return x < other.x || (x == other.x && y < other.y); }
};

}  // namespace pbml::html
