#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "modules/web/interface.hpp"

namespace pbml::web {

/// Carries work from the server's thread to the one thread that may touch the game.
class WorkQueue {
 public:
  /// It sends the reply, or keeps it to send later.
  using Work = std::function<void(std::unique_ptr<Reply>)>;

  /// Returns at once. If the queue is closed before the work begins, the reply is dropped.
  void add(Work work, std::unique_ptr<Reply> reply);

  /// Does the oldest work, if there is any within that time.
  void serveOne(std::chrono::milliseconds patience);
  void close();

 private:
  struct Job {
    Work work;
    std::unique_ptr<Reply> reply;
  };

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<Job> jobs_;
  bool closed_ = false;
};

}  // namespace pbml::web
