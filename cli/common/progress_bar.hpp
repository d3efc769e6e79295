#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

namespace pbml::cli {

/// Shows how far a long job is, only on a terminal and only once it has taken long enough to notice.
class ProgressBar {
 public:
  /// `unit` names what is counted, such as "turns".
  ProgressBar(std::string unit, uint64_t total);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// May be called from any thread.
  void advance(uint64_t count = 1);

 private:
  std::string unit_;
  uint64_t total_;
  uint64_t done_ = 0;
  std::chrono::steady_clock::time_point nextDraw_;
  std::mutex mutex_;
};

/// `[######------------------] 25/100 turns`.
std::string formatProgress(uint64_t done, uint64_t total, std::string_view unit);

}  // namespace pbml::cli
