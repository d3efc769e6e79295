#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

#include "host/frontends/workbench/routes.hpp"
#include "vm/large_stack_thread.hpp"

namespace pbml::workbench {

/// The workbench's part of a server. Its own thread watches the world's files and answers the page.
class BenchSite : public web::Site {
 public:
  /// From now until `stop`, nothing else may use the bench.
  explicit BenchSite(Bench& bench);
  ~BenchSite() override { stop(); }

  const std::string& token() const { return token_; }
  void noteFailure(const std::exception& failure) { routes_.noteFailure(failure); }
  /// Drops every request, now and later, as must be done before the server ends.
  void stop();

  std::optional<web::Response> screen(const web::Request& request) override;
  void answer(web::Request request, std::unique_ptr<web::Reply> reply) override;
  web::Response refusal(int status) override;

 private:
  struct Errand {
    web::Request request;
    std::unique_ptr<web::Reply> reply;
    std::chrono::steady_clock::time_point arrival = std::chrono::steady_clock::now();
  };

  void work();
  /// Answers those who wait for a state other than the one that they have.
  void sendNews(std::deque<Errand>& waiting);

  Bench& bench_;
  Routes routes_;
  const std::string token_;
  std::mutex mutex_;
  std::condition_variable woken_;
  std::deque<Errand> errands_;
  bool isStopped_ = false;
  std::optional<vm::LargeStackThread> thread_;
};

}  // namespace pbml::workbench
