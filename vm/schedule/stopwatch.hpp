#pragma once

#include <chrono>

#include "vm/link/routine.hpp"
#include "vm/schedule/profile.hpp"

namespace pbml::vm {

/// Adds the time of its own life to a row of the profile, if there is one. Without a routine, to that of commits.
class Stopwatch {
 public:
  Stopwatch(Profile* profile, StepId step, const Routine* routine, size_t runs) {
    if (profile == nullptr) return;
    row_ = &profile->rows[{step, routine == nullptr ? kNone : routine->id}];
    row_->runs += static_cast<int64_t>(runs);
    if (routine != nullptr) row_->keptInOrderBy = routine->reach.keptInOrderBy;
    start_ = std::chrono::steady_clock::now();
  }
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() {
    if (row_ != nullptr) row_->time += std::chrono::steady_clock::now() - start_;
  }

 private:
  Profile::Row* row_ = nullptr;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace pbml::vm
