#include "vm/value/memory.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>

namespace pbml::vm::memory {
namespace {

// Threads report in lumps, so that they rarely touch the shared total.
constexpr int64_t kLump = 64 << 10;

std::atomic<int64_t> limit = kDefaultLimit;
std::atomic<int64_t> reported = 0;
thread_local int64_t unreported = 0;

void refund(size_t bytes) {
  unreported -= static_cast<int64_t>(bytes);
  if (unreported < -kLump) reported.fetch_add(std::exchange(unreported, 0), std::memory_order_relaxed);
}

void charge(size_t bytes) {
  unreported += static_cast<int64_t>(bytes);
  if (unreported < kLump) return;
  const int64_t lump = std::exchange(unreported, 0);
  if (reported.fetch_add(lump, std::memory_order_relaxed) + lump <= limit.load(std::memory_order_relaxed)) return;
  refund(bytes);
  exhausted();
}

Fault refusal(std::string message, std::string advice) {
  Fault fault(Diagnostic{Code::Limit, {}, std::move(message), {}, Fix{std::move(advice)}});
  fault.outOfMemory = true;
  return fault;
}

void* checked(void* block, size_t charged) {
  if (block != nullptr) return block;
  refund(charged);
  throw machineIsFull();
}

}  // namespace

void setLimit(size_t bytes) { limit = static_cast<int64_t>(std::min<size_t>(bytes, INT64_MAX / 2)); }

size_t currentLimit() { return static_cast<size_t>(limit.load(std::memory_order_relaxed)); }

void exhausted() {
  throw refusal(fmt::format("the game needs more than {} MiB of memory", limit.load() >> 20),
                "look for something that grows without end, or raise --max-memory");
}

Fault machineIsFull() {
  return refusal("the machine has no more memory for the game", "look for something that grows without end");
}

void* resize(void* block, size_t oldBytes, size_t newBytes) {
  charge(newBytes - oldBytes);
  return checked(std::realloc(block, newBytes), newBytes - oldBytes);
}

void free(void* block, size_t bytes) noexcept {
  refund(bytes);
  std::free(block);
}

}  // namespace pbml::vm::memory
