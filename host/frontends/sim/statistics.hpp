#pragma once

#include <cstdint>
#include <optional>

namespace pbml::sim {

/// A value with its 95% confidence interval. Whatever the games cannot tell is left out.
struct Estimate {
  std::optional<double> value;
  std::optional<double> low;
  std::optional<double> high;
};

/// A rate, with Wilson's score interval, which also holds near 0 and 1.
Estimate estimateRate(int64_t successes, int64_t trials);

/// Numbers gathered from many games. Those of one game may depend on each other, so the interval of their mean counts
/// games rather than numbers as its independent samples.
struct Figure {
  int64_t games = 0;
  int64_t count = 0;
  double sum = 0;
  double least = 0;
  double greatest = 0;
  // A game's residual is its sum less its count times the mean. These are sums over games.
  double residualsSquared = 0;
  double residualsByCount = 0;
  double countsSquared = 0;

  /// To a figure of one game.
  void note(double value);
  /// Adds other games.
  void merge(const Figure& other);
  /// The mean, with Student's interval.
  Estimate estimate() const;
};

}  // namespace pbml::sim
