#pragma once

#include <array>
#include <cstring>
#include <utility>

#include "vm/value/memory.hpp"

/// Memory for cells and buffers. Most are small and die young, so each thread keeps a few freed blocks of each small
/// size.
namespace pbml::vm::memory {

inline constexpr size_t kBlockStep = 16;
inline constexpr size_t kLargestSmallBlock = 256;
// AddressSanitizer must see each block freed.
#ifdef PBML_SANITIZER
inline constexpr unsigned kSpareBlocks = 0;
#else
inline constexpr unsigned kSpareBlocks = 128;
#endif

struct SpareBlocks {
  /// Each begins with the address of the next.
  void* first = nullptr;
  unsigned count = 0;
};
inline thread_local std::array<SpareBlocks, kLargestSmallBlock / kBlockStep + 1> spareBlocks;

inline size_t roundedSize(size_t bytes) { return (bytes + kBlockStep - 1) / kBlockStep * kBlockStep; }

inline void* allocateBlock(size_t bytes) {
  bytes = roundedSize(bytes);
  if (bytes > kLargestSmallBlock || spareBlocks[bytes / kBlockStep].count == 0) return resize(nullptr, 0, bytes);
  SpareBlocks& spares = spareBlocks[bytes / kBlockStep];
  --spares.count;
  // A spare block is on no account. There are too few of them to be worth checking the limit.
  meter.unreported += static_cast<int64_t>(bytes);
  return std::exchange(spares.first, *static_cast<void**>(spares.first));
}

inline void freeBlock(void* block, size_t bytes) {
  bytes = roundedSize(bytes);
  if (bytes > kLargestSmallBlock || spareBlocks[bytes / kBlockStep].count == kSpareBlocks) return free(block, bytes);
  SpareBlocks& spares = spareBlocks[bytes / kBlockStep];
  ++spares.count;
  meter.unreported -= static_cast<int64_t>(bytes);
  *static_cast<void**>(block) = std::exchange(spares.first, block);
}

/// Makes a block larger. It may be null.
inline void* resizeBlock(void* block, size_t oldBytes, size_t newBytes) {
  if (block == nullptr) return allocateBlock(newBytes);
  if (roundedSize(oldBytes) > kLargestSmallBlock) return resize(block, roundedSize(oldBytes), roundedSize(newBytes));
  void* const larger = allocateBlock(newBytes);
  std::memcpy(larger, block, oldBytes);
  freeBlock(block, oldBytes);
  return larger;
}

}  // namespace pbml::vm::memory
