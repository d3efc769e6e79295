#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include <set>
#include "host/storage/stored_game.hpp"
#include "vm/large_stack_thread.hpp"

namespace pbml::web {

/// Answers requests on threads of its own, each of which has the game open. One player's requests are answered one at
/// a time and in order, so that a player can keep only one thread busy.
class Workers {
 public:
  using Work = std::function<void(storage::StoredGame&)>;

  /// Takes a thread for each game.
  explicit Workers(std::vector<std::unique_ptr<storage::StoredGame>> games);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers() { stop(); }

  /// Returns at once. The work must not throw.
  void add(std::string player, Work work);

  /// Waits for the work that has begun, and drops all other.
  void stop();

 private:
  struct Job {
    std::string player;
    Work work;
  };

  void serve(storage::StoredGame& game);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> jobs_;
  std::set<std::string> busyPlayers_;
  bool stopped_ = false;
  std::vector<std::unique_ptr<storage::StoredGame>> games_;
  std::deque<vm::LargeStackThread> threads_;
};

}  // namespace pbml::web
