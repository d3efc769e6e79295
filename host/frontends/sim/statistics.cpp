#include "host/frontends/sim/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace pbml::sim {
namespace {

/// The 97.5th percentile of the normal distribution.
constexpr double kNormalQuantile = 1.959963984540054;

/// The same of Student's distribution: from a table, then by the Cornish-Fisher expansion.
double studentQuantile(int64_t degrees) {
  constexpr std::array kFirst = {12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912, 2.364624, 2.306004};
  if (static_cast<size_t>(degrees) <= kFirst.size()) return kFirst[static_cast<size_t>(degrees) - 1];
  constexpr double kZ = kNormalQuantile;
  constexpr double kSquare = kZ * kZ;
  constexpr double kFirstTerm = kZ * (kSquare + 1) / 4;
  constexpr double kSecondTerm = kZ * ((5 * kSquare + 16) * kSquare + 3) / 96;
  constexpr double kThirdTerm = kZ * (((3 * kSquare + 19) * kSquare + 17) * kSquare - 15) / 384;
  const auto n = static_cast<double>(degrees);
  return kZ + (kFirstTerm + (kSecondTerm + kThirdTerm / n) / n) / n;
}

double meanOf(const Figure& figure) { return figure.sum / static_cast<double>(figure.count); }

/// Measures the residuals from another mean. Unlike raw sums of squares, this keeps small differences of large numbers.
Figure recentred(Figure figure, double mean) {
  const double shift = mean - meanOf(figure);
  figure.residualsSquared += shift * (shift * figure.countsSquared - 2 * figure.residualsByCount);
  figure.residualsByCount -= shift * figure.countsSquared;
  return figure;
}

}  // namespace

Estimate estimateRate(int64_t successes, int64_t trials) {
  if (trials == 0) return {};
  const auto n = static_cast<double>(trials);
  const double rate = static_cast<double>(successes) / n;
  const double pull = kNormalQuantile * kNormalQuantile / n;
  const double centre = (rate + pull / 2) / (1 + pull);
  const double reach = kNormalQuantile * std::sqrt((rate * (1 - rate) + pull / 4) / n) / (1 + pull);
  return {rate, successes == 0 ? 0 : centre - reach, successes == trials ? 1 : centre + reach};
}

void Figure::note(double value) {
  least = count == 0 ? value : std::min(least, value);
  greatest = count == 0 ? value : std::max(greatest, value);
  games = 1;
  ++count;
  sum += value;
  countsSquared = static_cast<double>(count) * static_cast<double>(count);
}

void Figure::merge(const Figure& other) {
  if (other.count == 0) return;
  if (count == 0) {
    *this = other;
    return;
  }
  const double mean = (sum + other.sum) / static_cast<double>(count + other.count);
  const Figure first = recentred(*this, mean);
  const Figure second = recentred(other, mean);
  *this = {games + other.games,
           count + other.count,
           sum + other.sum,
           std::min(least, other.least),
           std::max(greatest, other.greatest),
           first.residualsSquared + second.residualsSquared,
           first.residualsByCount + second.residualsByCount,
           countsSquared + other.countsSquared};
}

Estimate Figure::estimate() const {
  if (count == 0 || !std::isfinite(sum)) return {};
  const double mean = meanOf(*this);
  if (games < 2 || !std::isfinite(residualsSquared)) return {mean, std::nullopt, std::nullopt};
  const double variance = std::max(residualsSquared, 0.0) * static_cast<double>(games) / static_cast<double>(games - 1);
  const double reach = studentQuantile(games - 1) * std::sqrt(variance) / static_cast<double>(count);
  return {mean, mean - reach, mean + reach};
}

}  // namespace pbml::sim
