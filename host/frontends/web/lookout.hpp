#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace pbml::web {

/// Keeps the requests that wait for news, and hands each back when the game may have changed or its time is up. It has
/// a thread of its own, so a long turn delays none of them.
class Lookout {
 public:
  using Clock = std::chrono::steady_clock;

  /// Other programs change the game too, so it watches these files.
  explicit Lookout(std::vector<std::filesystem::path> files);
  Lookout(const Lookout&) = delete;
  Lookout& operator=(const Lookout&) = delete;
  ~Lookout() { stop(); }

  /// Counts the changes so far. Read it before looking at the game, so that no change falls between that and `hold`.
  uint64_t changes() const;
  void noteChange();
  void hold(uint64_t changesSeen, Clock::time_point until, std::function<void()> handBack);
  /// Drops whatever is held, now or later.
  void stop();

 private:
  struct Held {
    uint64_t changesSeen = 0;
    Clock::time_point until;
    std::function<void()> handBack;
  };

  void watch();

  const std::vector<std::filesystem::path> files_;
  mutable std::mutex mutex_;
  std::condition_variable woken_;
  uint64_t changes_ = 0;
  std::vector<Held> held_;
  bool stopped_ = false;
  std::thread thread_;
};

}  // namespace pbml::web
