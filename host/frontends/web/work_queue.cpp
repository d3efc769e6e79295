#include "host/frontends/web/work_queue.hpp"

#include <utility>

namespace pbml::web {

void WorkQueue::add(Work work, std::unique_ptr<Reply> reply) {
  const std::lock_guard lock(mutex_);
  if (closed_) return;
  jobs_.push_back({std::move(work), std::move(reply)});
  arrived_.notify_one();
}

void WorkQueue::serveOne(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  if (!arrived_.wait_for(lock, patience, [&] { return !jobs_.empty(); })) return;
  Job job = std::move(jobs_.front());
  jobs_.pop_front();
  lock.unlock();
  job.work(std::move(job.reply));
}

void WorkQueue::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  jobs_.clear();
}

}  // namespace pbml::web
