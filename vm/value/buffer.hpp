#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

#include "core/debug/assert.hpp"
#include "vm/value/blocks.hpp"

namespace pbml::vm {

/// A vector of plain data on the game's memory account. Unlike `std::vector` it grows by `realloc`, which moves pages
/// rather than bytes, and it lets the interpreter keep growth off its fast path.
template <typename T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  Buffer(const Buffer& other) { append(other.from(0)); }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(const Buffer& other) {
    if (this == &other) return *this;
    clear();
    append(other.from(0));
    return *this;
  }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() {
    if (begin_ != nullptr) memory::freeBlock(begin_, bytes(capacity()));
  }

  T* begin() const { return begin_; }
  T* end() const { return end_; }
  size_t size() const { return static_cast<size_t>(end_ - begin_); }
  size_t capacity() const { return static_cast<size_t>(limit_ - begin_); }
  bool empty() const { return begin_ == end_; }
  bool full() const { return end_ == limit_; }
  T& operator[](size_t index) const {
    PBML_ASSERT(index < size(), "An index is within its buffer.");
    return begin_[index];
  }
  T& back() const { return (*this)[size() - 1]; }
  std::span<T> from(size_t index) const {
    PBML_ASSERT(index <= size(), "A range begins within its buffer.");
    return {begin_ + index, end_};
  }

  void pushUnchecked(const T& item) {
    PBML_ASSERT(!full(), "Room has been reserved for the item.");
    *end_++ = item;
  }
  void push(T item) {
    if (full()) reserve(size() + 1);
    pushUnchecked(item);
  }
  void append(std::span<const T> items) {
    if (items.empty()) return;
    if (size() + items.size() > capacity()) reserve(size() + items.size());
    std::memcpy(end_, items.data(), items.size_bytes());
    end_ += items.size();
  }
  T pop() {
    PBML_ASSERT(!empty(), "There is an item to pop.");
    return *--end_;
  }
  void truncate(size_t count) {
    PBML_ASSERT(count <= size(), "Truncating never makes a buffer longer.");
    end_ = begin_ + count;
  }
  void clear() { end_ = begin_; }
  void growTo(size_t count, T filler) {
    if (count <= size()) return;
    if (count > capacity()) reserve(count);
    std::fill(end_, begin_ + count, filler);
    end_ = begin_ + count;
  }
  template <typename Predicate>
  void keepIf(Predicate keep) {
    // Without a branch, since which items go is often as good as random.
    T* kept = begin_;
    for (const T item : from(0)) {
      *kept = item;
      kept += keep(item) ? 1 : 0;
    }
    end_ = kept;
  }

  [[gnu::noinline]] void reserve(size_t count) {
    if (count <= capacity()) return;
    const size_t used = size();
    const size_t room = std::max({count, capacity() * 2, size_t{8}});
    begin_ = static_cast<T*>(memory::resizeBlock(begin_, bytes(capacity()), bytes(room)));
    end_ = begin_ + used;
    limit_ = begin_ + room;
  }

  void swap(Buffer& other) noexcept {
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
    std::swap(limit_, other.limit_);
  }

 private:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
  static size_t bytes(size_t count) { return count * sizeof(T); }

  T* begin_ = nullptr;
  T* end_ = nullptr;
  T* limit_ = nullptr;
};

}  // namespace pbml::vm
