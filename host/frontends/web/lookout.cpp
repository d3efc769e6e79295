#include "host/frontends/web/lookout.hpp"

#include <utility>

#include "host/storage/folder.hpp"

namespace pbml::web {

Lookout::Lookout(std::vector<std::filesystem::path> files) : files_(std::move(files)), thread_([this] { watch(); }) {}

uint64_t Lookout::changes() const {
  const std::scoped_lock lock(mutex_);
  return changes_;
}

void Lookout::noteChange() {
  const std::scoped_lock lock(mutex_);
  ++changes_;
  woken_.notify_one();
}

void Lookout::hold(uint64_t changesSeen, Clock::time_point until, std::function<void()> handBack) {
  const std::scoped_lock lock(mutex_);
  if (stopped_) return;
  held_.push_back({changesSeen, until, std::move(handBack)});
  if (changesSeen != changes_) woken_.notify_one();
}

void Lookout::stop() {
  {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
    held_.clear();
  }
  woken_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Lookout::watch() {
  constexpr std::chrono::milliseconds kInterval(100);
  std::vector<storage::FileStamp> stamps(files_.size());
  for (std::unique_lock lock(mutex_); !stopped_; woken_.wait_for(lock, kInterval)) {
    for (size_t index = 0; index < files_.size(); ++index) {
      const storage::FileStamp stamp = storage::stampOf(files_[index]);
      if (std::exchange(stamps[index], stamp) != stamp) ++changes_;
    }
    std::erase_if(held_, [&](const Held& held) {
      const bool isDue = held.changesSeen != changes_ || Clock::now() >= held.until;
      if (isDue) held.handBack();
      return isDue;
    });
  }
}

}  // namespace pbml::web
