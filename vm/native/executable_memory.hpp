#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>

namespace pbml::vm {

/// Pages that are written once and can then only be run, so that none is ever writable and executable at once.
class ExecutableMemory {
 public:
  /// `fill` is given the pages' final address. Gives nothing if it fails, or if the system forbids such pages.
  static std::optional<ExecutableMemory> make(size_t size, const std::function<bool(void* start)>& fill);

  ExecutableMemory(ExecutableMemory&& other) noexcept
      : start_(std::exchange(other.start_, nullptr)), size_(other.size_) {}
  ExecutableMemory& operator=(ExecutableMemory&&) = delete;
  ~ExecutableMemory();

  void* start() const { return start_; }

 private:
  ExecutableMemory(void* start, size_t size) : start_(start), size_(size) {}

  void* start_;
  size_t size_;
};

}  // namespace pbml::vm
