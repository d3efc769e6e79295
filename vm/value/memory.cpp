#include "vm/value/memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/debug/assert.hpp"

namespace pbml::vm::memory {
namespace {

/// Threads report about this many bytes at a time.
constexpr int64_t kReportBytes = 64 << 10;
/// The process has room for a game that is at its limit and for a copy of it.
constexpr int64_t kLimitsPerProcess = 2;

std::atomic<int64_t> limit = kDefaultLimit;
std::atomic<int64_t> processBytes = 0;

/// Negative if the thread's account is past the limit.
int64_t bytesLeft() {
  if (meter.account == nullptr) return kReportBytes;
  return limit.load(std::memory_order_relaxed) - meter.account->bytes.load(std::memory_order_relaxed);
}

void report() {
  const int64_t bytes = std::exchange(meter.unreported, 0);
  if (bytes == 0) return;
  if (meter.account != nullptr) meter.account->bytes.fetch_add(bytes, std::memory_order_relaxed);
  meter.unreportedToProcess += bytes;
  if (std::abs(meter.unreportedToProcess) >= kReportBytes)
    processBytes.fetch_add(std::exchange(meter.unreportedToProcess, 0), std::memory_order_relaxed);
}

void renewAllowance() { meter.allowance = std::min(kReportBytes, bytesLeft()); }

void refund(size_t bytes) {
  meter.unreported -= static_cast<int64_t>(bytes);
  if (meter.unreported >= -kReportBytes) return;
  report();
  renewAllowance();
}

Fault outOfMemory(std::string message, std::string advice) {
  Fault fault(Diagnostic{Code::Limit, {}, std::move(message), {}, Fix{std::move(advice)}});
  fault.outOfMemory = true;
  return fault;
}

void charge(size_t bytes) {
  meter.unreported += static_cast<int64_t>(bytes);
  if (meter.unreported <= meter.allowance) return;
  report();
  renewAllowance();
  const bool gameIsFull = meter.allowance < 0;
  const int64_t processLimit = kLimitsPerProcess * limit.load(std::memory_order_relaxed);
  if (!gameIsFull && processBytes.load(std::memory_order_relaxed) <= processLimit) return;
  refund(bytes);
  if (gameIsFull || meter.account == nullptr) exhausted();
  throw outOfMemory(fmt::format("the games in memory together need more than {} MiB", processLimit >> 20),
                    "use fewer --jobs, or raise --max-memory");
}

}  // namespace

void setLimit(size_t bytes) { limit = static_cast<int64_t>(std::min<size_t>(bytes, INT64_MAX / 4)); }

size_t currentLimit() { return static_cast<size_t>(limit.load(std::memory_order_relaxed)); }

void AccountScope::switchTo(Account* account) {
  if (meter.account == account) return;
  report();
  meter.account = account;
  renewAllowance();
}

void exhausted() {
  throw outOfMemory(fmt::format("the game needs more than {} MiB of memory", limit.load() >> 20),
                    "look for something that grows without end, or raise --max-memory");
}

Fault machineIsFull() {
  return outOfMemory("the machine has no more memory for the game", "look for something that grows without end");
}

void* resize(void* block, size_t oldBytes, size_t newBytes) {
  PBML_ASSERT(newBytes >= oldBytes && (block != nullptr || oldBytes == 0), "A block only grows, from its true size.");
  charge(newBytes - oldBytes);
  if (void* const larger = std::realloc(block, newBytes)) return larger;
  refund(newBytes - oldBytes);
  throw machineIsFull();
}

void free(void* block, size_t bytes) noexcept {
  refund(bytes);
  std::free(block);
}

}  // namespace pbml::vm::memory
