#pragma once

#include <cstddef>

/// All of a game's memory comes from here, so that a world which grows without end gets a `limit` error.
/// The account is the whole process's.
namespace pbml::vm::memory {

inline constexpr size_t kDefaultLimit = size_t{4} << 30U;

void setLimit(size_t bytes);

void* allocate(size_t bytes);
/// Leaves `block` as it was if it throws.
void* resize(void* block, size_t oldBytes, size_t newBytes);
void free(void* block, size_t bytes) noexcept;

[[noreturn]] void exhausted();

/// Puts a standard container on the account.
template <typename T>
struct Allocator {
  using value_type = T;  // NOLINT(readability-identifier-naming): the standard's name

  Allocator() = default;
  template <typename Other>
  Allocator(const Allocator<Other>& /*other*/) {}  // NOLINT(google-explicit-constructor): containers rebind

  T* allocate(size_t count) { return static_cast<T*>(memory::allocate(count * sizeof(T))); }
  void deallocate(T* block, size_t count) { memory::free(block, count * sizeof(T)); }
  bool operator==(const Allocator&) const = default;
};

}  // namespace pbml::vm::memory
