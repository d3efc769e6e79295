#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace pbml::web {

/// Tells the thread that runs turns that one may be due, and lets readers wait a moment for it. So a player whose
/// orders start a quick turn sees its outcome at their next request, and a long turn holds nobody up.
class TurnSignal {
 public:
  void raise() {
    const std::scoped_lock lock(mutex_);
    if (!isRaised_ && !isLooking_) patientUntil_ = Clock::now() + kPatience;
    isRaised_ = true;
    changed_.notify_all();
  }

  /// For the thread that runs turns: waits to be signalled, but no longer than that, and then calls `look`.
  template <typename Look>
  void lookWithin(std::chrono::milliseconds interval, Look look) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait_for(lock, interval, [&] { return isRaised_; })) patientUntil_ = Clock::now() + kPatience;
    isRaised_ = false;
    isLooking_ = true;
    lock.unlock();
    look();
    lock.lock();
    isLooking_ = false;
    changed_.notify_all();
  }

  void awaitQuickTurn() {
    std::unique_lock lock(mutex_);
    const Clock::time_point limit = patientUntil_;
    changed_.wait_until(lock, limit, [&] { return !isRaised_ && !isLooking_; });
  }

 private:
  using Clock = std::chrono::steady_clock;

  static constexpr std::chrono::milliseconds kPatience{700};

  std::mutex mutex_;
  std::condition_variable changed_;
  bool isRaised_ = false;
  bool isLooking_ = false;
  Clock::time_point patientUntil_;
};

}  // namespace pbml::web
