#include "host/frontends/web/workers.hpp"

#include <algorithm>

namespace pbml::web {

Workers::Workers(std::vector<std::unique_ptr<storage::StoredGame>> games) : games_(std::move(games)) {
  try {
    for (const auto& game : games_) threads_.emplace_back([this, &game] { serve(*game); });
  } catch (...) {
    stop();
    throw;
  }
}

void Workers::add(std::string player, Work work) {
  const std::scoped_lock lock(mutex_);
  if (stopped_) return;
  jobs_.push_back({std::move(player), std::move(work)});
  changed_.notify_all();
}

void Workers::stop() {
  {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
    jobs_.clear();
  }
  changed_.notify_all();
  threads_.clear();
}

void Workers::serve(storage::StoredGame& game) {
  std::unique_lock lock(mutex_);
  while (!stopped_) {
    const auto next = std::ranges::find_if(jobs_, [&](const Job& job) { return !busyPlayers_.contains(job.player); });
    if (next == jobs_.end()) {
      changed_.wait(lock);
      continue;
    }
    const Job job = std::move(*next);
    jobs_.erase(next);
    busyPlayers_.insert(job.player);
    lock.unlock();
    job.work(game);
    lock.lock();
    busyPlayers_.erase(job.player);
    changed_.notify_all();
  }
}

}  // namespace pbml::web
