#pragma once

#include <algorithm>
#include <cstdint>

namespace pbml::vm {

/// One allowance of loop passes and calls for many runs of code, such as all of a player's orders. When it is used up,
/// each further run still gets a little, so a cheap order is not lost to a costly one. Ten thousand of those cost one
/// more allowance.
class StepBudget {
 public:
  explicit StepBudget(int64_t steps)
      : steps_(steps), least_(std::max(steps / kRunsPerAllowance, std::min(steps, kFewSteps))) {}

  int64_t allowance() const { return std::max(steps_ - spent_, least_); }
  int64_t spent() const { return spent_; }
  void spend(int64_t steps) { spent_ += steps; }

 private:
  static constexpr int64_t kRunsPerAllowance = 10'000;
  static constexpr int64_t kFewSteps = 10'000;

  int64_t steps_;
  int64_t least_;
  int64_t spent_ = 0;
};

}  // namespace pbml::vm
