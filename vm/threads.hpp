#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace pbml::vm {

/// A number of threads from oneTBB's pool. None is started until there is work to share.
class Threads {
 public:
  explicit Threads(int count);
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;
  ~Threads();

  size_t count() const { return count_; }
  /// Calls `task(index, thread)` for each index below `tasks`, roughly in order, and waits for all. No two calls that
  /// run at once have the same `thread`, which is below `count()`. Rethrows one of their exceptions.
  /// Indexes that are equal modulo `count()` tend to run on the same core each time, whose cache then serves them.
  void forEach(size_t tasks, const std::function<void(size_t, size_t)>& task);

 private:
  struct Pool;

  size_t count_;
  std::unique_ptr<Pool> pool_;
};

}  // namespace pbml::vm
