#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string_view>
#include <utility>

namespace pbml::host {

enum class Stage : uint8_t { Opening, Bots, Orders, Rules, Reports, Saving };
inline constexpr std::array<std::string_view, 6> kStageNames = {"opening", "bots",    "orders",
                                                                "rules",   "reports", "saving"};

/// Shares out all the time of its thread among the stages of a command, for as long as it lives.
class StageClock {
 public:
  using Times = std::array<std::chrono::nanoseconds, kStageNames.size()>;

  StageClock() { ofThread = this; }
  StageClock(const StageClock&) = delete;
  StageClock& operator=(const StageClock&) = delete;
  ~StageClock() { ofThread = nullptr; }

  const Times& times() {
    switchTo(stage_);
    return times_;
  }

  /// While it lives, the time is that stage's, but for that of others within it. Without a clock it does nothing.
  class During {
   public:
    explicit During(Stage stage) : outer_(ofThread == nullptr ? stage : ofThread->switchTo(stage)) {}
    During(const During&) = delete;
    During& operator=(const During&) = delete;
    ~During() {
      if (ofThread != nullptr) ofThread->switchTo(outer_);
    }

   private:
    Stage outer_;
  };

 private:
  /// Gives the stage before.
  Stage switchTo(Stage stage) {
    const auto now = std::chrono::steady_clock::now();
    times_.at(static_cast<size_t>(stage_)) += now - std::exchange(since_, now);
    return std::exchange(stage_, stage);
  }

  static inline thread_local constinit StageClock* ofThread = nullptr;
  Stage stage_ = Stage::Opening;
  std::chrono::steady_clock::time_point since_ = std::chrono::steady_clock::now();
  Times times_{};
};

}  // namespace pbml::host
