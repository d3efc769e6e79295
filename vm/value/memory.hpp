#pragma once

#include <cstddef>

#include "vm/value/fault.hpp"

/// All of a game's memory comes from here, so that a world which grows without end gets a `limit` error.
/// The account is the whole process's.
namespace pbml::vm::memory {

inline constexpr size_t kDefaultLimit = size_t{4} << 30U;

void setLimit(size_t bytes);
size_t currentLimit();

/// `block` may be null, and is left as it was if this throws.
void* resize(void* block, size_t oldBytes, size_t newBytes);
void free(void* block, size_t bytes) noexcept;

[[noreturn]] void exhausted();
/// What `std::bad_alloc` means to a game.
Fault machineIsFull();

}  // namespace pbml::vm::memory
