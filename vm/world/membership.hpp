#pragma once

#include <algorithm>
#include <atomic>
#include <mutex>
#include <span>

#include "vm/value/buffer.hpp"
#include "vm/value/slot.hpp"

namespace pbml::vm {

/// Puts objects in the order of their ids, each once.
inline std::span<const Ref> sortedAndUnique(Buffer<Ref>& objects) {
  if (!std::is_sorted(objects.begin(), objects.end())) std::sort(objects.begin(), objects.end());
  objects.truncate(static_cast<size_t>(std::unique(objects.begin(), objects.end()) - objects.begin()));
  return objects.from(0);
}

/// A set of objects that is listed by id. Joining and leaving cost nothing until the list is next wanted.
class Membership {
 public:
  /// It may be listed already.
  void join(Ref object) {
    if (sorted_ == objects_.size() && (objects_.empty() || objects_.back() < object)) ++sorted_;
    objects_.push(object);
  }
  /// Some members no longer belong.
  void noteDeparture() { departures_ = true; }
  void assign(std::span<const Ref> sorted) {
    objects_.clear();
    objects_.append(sorted);
    sorted_ = tidySize_ = sorted.size();
    departures_ = false;
  }
  /// Whether a list that nobody reads has gathered enough stale entries to be worth tidying.
  bool overgrown() const { return objects_.size() > 2 * tidySize_ + 64; }

  template <typename Predicate>
  std::span<const Ref> list(Predicate belongs) {
    if (sorted_ != objects_.size()) {
      Ref* const middle = objects_.begin() + sorted_;
      if (!std::is_sorted(middle, objects_.end())) std::sort(middle, objects_.end());
      std::inplace_merge(objects_.begin(), middle, objects_.end());
      objects_.truncate(static_cast<size_t>(std::unique(objects_.begin(), objects_.end()) - objects_.begin()));
      sorted_ = objects_.size();
    }
    if (departures_) {
      objects_.keepIf(belongs);
      sorted_ = objects_.size();
      departures_ = false;
    }
    tidySize_ = sorted_;
    return objects_.from(0);
  }
  /// What `list` last gave. Nobody may have joined or left since.
  std::span<const Ref> listed() const {
    PBML_ASSERT(sorted_ == objects_.size() && !departures_, "The list is up to date.");
    return objects_.from(0);
  }

 private:
  Buffer<Ref> objects_;
  size_t sorted_ = 0;
  size_t tidySize_ = 0;
  bool departures_ = false;
};

/// A `Membership` that several threads may list and copy at once. The first to ask brings the list up to date.
class SharedMembership {
 public:
  SharedMembership() = default;
  SharedMembership(const SharedMembership& other) { *this = other; }
  SharedMembership& operator=(const SharedMembership& other) {
    std::unique_lock lock(other.mutex_, std::defer_lock);
    if (other.stale_.load(std::memory_order_acquire)) lock.lock();
    members_ = other.members_;
    stale_.store(other.stale_.load(std::memory_order_relaxed), std::memory_order_relaxed);
    return *this;
  }
  ~SharedMembership() = default;

  Membership& change() {
    stale_.store(true, std::memory_order_relaxed);
    return members_;
  }

  template <typename Predicate>
  std::span<const Ref> list(Predicate belongs) const {
    if (stale_.load(std::memory_order_acquire)) {
      const std::scoped_lock lock(mutex_);
      if (stale_.load(std::memory_order_relaxed)) members_.list(belongs);
      stale_.store(false, std::memory_order_release);
    }
    return members_.listed();
  }

 private:
  mutable Membership members_;
  mutable std::atomic<bool> stale_ = false;
  mutable std::mutex mutex_;
};

}  // namespace pbml::vm
