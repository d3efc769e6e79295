#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <optional>

#include "modules/web/interface.hpp"

namespace pbml::web {

/// Carries work from the clients' threads to the one thread that may touch the game.
class WorkQueue {
 public:
  /// Waits until the work is done. Nothing, if the queue was closed before it began.
  std::optional<Response> perform(const std::function<Response()>& work);

  /// Does the oldest work, if there is any within that time.
  void serveOne(std::chrono::milliseconds patience);
  void close();

 private:
  struct Job {
    const std::function<Response()>* work;
    std::promise<std::optional<Response>> result = {};
  };

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<Job> jobs_;
  bool closed_ = false;
};

}  // namespace pbml::web
