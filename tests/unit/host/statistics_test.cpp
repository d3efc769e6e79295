#include "host/frontends/sim/statistics.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "host/frontends/sim/tally.hpp"

namespace pbml::sim {
namespace {

Estimate estimateOf(const std::vector<std::vector<double>>& games) {
  Figure all;
  for (const std::vector<double>& values : games) {
    Figure game;
    for (const double value : values) game.note(value);
    all.merge(game);
  }
  return all.estimate();
}

TEST(Statistics, GivesWilsonsInterval) {
  // The roots of (0.3 - p)^2 = 1.96^2 p (1 - p) / 10.
  EXPECT_NEAR(*estimateRate(3, 10).low, 0.1078, 1e-4);
  EXPECT_NEAR(*estimateRate(3, 10).high, 0.6032, 1e-4);
  EXPECT_EQ(*estimateRate(0, 20).low, 0);
  EXPECT_NEAR(*estimateRate(0, 20).high, 0.1611, 1e-4);
  EXPECT_FALSE(estimateRate(0, 0).value);
}

TEST(Statistics, GivesStudentsIntervalEvenFarFromZero) {
  // 1 to 10 have a standard error of 0.957427, and t is 2.262157 for 9 degrees of freedom.
  for (const double offset : {0.0, 1e12}) {
    std::vector<std::vector<double>> games;
    for (int value = 1; value <= 10; ++value) games.push_back({offset + value});
    EXPECT_EQ(*estimateOf(games).value - offset, 5.5);
    EXPECT_NEAR(*estimateOf(games).high - offset, 5.5 + 2.165851, 1e-3);
  }
  EXPECT_FALSE(estimateOf({{4}}).low);
}

TEST(Statistics, LearnsNothingFromAGameThatRepeatsItself) {
  const Estimate once = estimateOf({{1}, {2}, {6}});
  const Estimate thrice = estimateOf({{1, 1, 1}, {2, 2, 2}, {6, 6, 6}});
  EXPECT_NEAR(*once.low, *thrice.low, 1e-12);
}

TEST(Statistics, WeighsGamesByTheirCounts) {
  // The mean is 3, and the residuals are -2, -2 and 4.
  const Estimate estimate = estimateOf({{1}, {1, 3}, {3, 4, 6}});
  EXPECT_NEAR(*estimate.high, 3 + 4.302653 * 6 / 6, 1e-9);
}

TEST(Plan, CutsSeedsIntoBlocksWithoutGapOrOverlap) {
  for (const int64_t last : {int64_t{5}, int64_t{4100}, int64_t{4101}, int64_t{99'999}, INT64_MAX - 1}) {
    const Plan plan{"", {}, 5, last, 1, ""};
    EXPECT_EQ(plan.blockStart(0), 5);
    EXPECT_EQ(plan.blockStart(plan.blockCount()), last + 1);
    for (int64_t block = 0; block < plan.blockCount(); ++block)
      ASSERT_LT(plan.blockStart(block), plan.blockStart(block + 1));
  }
}

}  // namespace
}  // namespace pbml::sim
