#include "vm/threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "vm/limits.hpp"
#include "vm/value/memory.hpp"

namespace pbml::vm {
namespace {

/// One call of `forEach`. The tasks are dealt round into hands. A thread plays its own hand, and then helps the others.
struct SharedWork {
  struct alignas(64) Hand {
    std::atomic<size_t> taken = 0;
  };

  size_t tasks;
  const std::function<void(size_t, size_t)>& task;
  std::vector<Hand> hands;
  memory::Account* account = memory::meter.account;
  std::mutex mutex = {};
  std::exception_ptr failure = nullptr;

  void join(size_t thread, size_t ownHand) noexcept {
    const memory::AccountScope scope(account);
    try {
      for (size_t offset = 0; offset < hands.size(); ++offset) {
        const size_t hand = (ownHand + offset) % hands.size();
        const auto take = [&] { return hands[hand].taken++ * hands.size() + hand; };
        for (size_t index = take(); index < tasks; index = take()) task(index, thread);
      }
    } catch (...) {
      const std::scoped_lock lock(mutex);
      failure = std::current_exception();
    }
  }
};

}  // namespace

#ifdef PBML_THREAD_SANITIZER

// ThreadSanitizer cannot see how oneTBB's library orders its tasks, so there the same work runs on plain threads.
struct Threads::Pool {
  explicit Pool(size_t /*count*/) {}

  static void share(SharedWork& work, size_t threads) {
    std::vector<std::jthread> helpers;
    for (size_t thread = 1; thread < threads; ++thread)
      helpers.emplace_back([&work, thread] { work.join(thread, thread); });
    work.join(0, 0);
  }
};

#else

struct Threads::Pool {
  explicit Pool(size_t count)
      : parallelism(tbb::global_control::max_allowed_parallelism, count), arena(static_cast<int>(count)) {}

  void share(SharedWork& work, size_t threads) {
    arena.execute([&] {
      tbb::task_group helpers;
      for (size_t thread = 1; thread < threads; ++thread) {
        helpers.run(
            [&work, thread] { work.join(thread, static_cast<size_t>(tbb::this_task_arena::current_thread_index())); });
      }
      work.join(0, 0);
      helpers.wait();
    });
  }

  tbb::global_control stackSize{tbb::global_control::thread_stack_size, kThreadStackBytes};
  tbb::global_control parallelism;
  tbb::task_arena arena;
};

#endif

Threads::Threads(int count) : count_(static_cast<size_t>(std::max(count, 1))) {}
Threads::~Threads() = default;

void Threads::forEach(size_t tasks, const std::function<void(size_t, size_t)>& task) {
  if (!pool_) pool_ = std::make_unique<Pool>(count_);
  SharedWork work{tasks, task, std::vector<SharedWork::Hand>(std::min(count_, tasks))};
  pool_->share(work, work.hands.size());
  if (work.failure) std::rethrow_exception(work.failure);
}

}  // namespace pbml::vm
