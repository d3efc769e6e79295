#include "host/frontends/web/work_queue.hpp"

namespace pbml::web {

std::optional<Response> WorkQueue::perform(const std::function<Response()>& work) {
  std::unique_lock lock(mutex_);
  if (closed_) return std::nullopt;
  std::future<std::optional<Response>> result = jobs_.emplace_back(Job{&work}).result.get_future();
  lock.unlock();
  arrived_.notify_one();
  return result.get();
}

void WorkQueue::serveOne(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  if (!arrived_.wait_for(lock, patience, [&] { return !jobs_.empty(); })) return;
  Job job = std::move(jobs_.front());
  jobs_.pop_front();
  lock.unlock();
  job.result.set_value((*job.work)());
}

void WorkQueue::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  for (Job& job : jobs_) job.result.set_value(std::nullopt);
  jobs_.clear();
}

}  // namespace pbml::web
