#include "vm/large_stack_thread.hpp"

#include <sys/resource.h>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>

namespace pbml::vm {

LargeStackThread::LargeStackThread(std::function<void()> work, size_t stackBytes) : work_(std::move(work)) {
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, stackBytes);
  const auto start = [](void* self) -> void* {
    static_cast<LargeStackThread*>(self)->work_();
    return nullptr;
  };
  const int error = ::pthread_create(&thread_, &attributes, start, this);
  ::pthread_attr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a thread");
}

LargeStackThread::~LargeStackThread() { ::pthread_join(thread_, nullptr); }

int threadsThatFit(int wanted) {
  // Besides its stack, a thread reserves a heap for the C library and the slots of the VM's frames.
  constexpr size_t kAddressesPerThread = 3 * kThreadStackBytes;
  rlimit addresses{};
  const bool hasLimit = ::getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur != RLIM_INFINITY;
  if (!hasLimit && wanted <= static_cast<int>(std::thread::hardware_concurrency())) return wanted;

  std::mutex counting;
  std::deque<LargeStackThread> probes;
  const std::scoped_lock keepsThemAlive(counting);
  try {
    while (std::ssize(probes) + 1 < wanted) {
      probes.emplace_back([&] { const std::scoped_lock released(counting); }, kAddressesPerThread);
    }
  } catch (const std::system_error&) {
    return static_cast<int>(probes.size()) + 1;
  }
  return wanted;
}

}  // namespace pbml::vm
