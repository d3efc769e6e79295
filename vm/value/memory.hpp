#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "vm/value/fault.hpp"

/// All of a game's memory comes from here, so that a world which grows without end gets a `limit` error. Each game may
/// use as much as the limit, whatever the others do, until all of the process together use twice as much.
namespace pbml::vm::memory {

inline constexpr size_t kDefaultLimit = size_t{4} << 30U;

void setLimit(size_t bytes);
size_t currentLimit();

/// The bytes that one game holds. A value that the host keeps may outlast its game, so accounts are shared.
struct Account : std::enable_shared_from_this<Account> {
  std::atomic<int64_t> bytes = 0;
};

/// What a thread has allocated and not yet added to the shared totals, which are too slow to touch for each cell.
struct Meter {
  /// Null while the thread works for no game.
  Account* account = nullptr;
  int64_t unreported = 0;
  /// The limits need no checking until `unreported` is more than this.
  int64_t allowance = 0;
  int64_t unreportedToProcess = 0;
};
inline thread_local constinit Meter meter;

/// While it lives, what this thread allocates and frees goes on that account.
class AccountScope {
 public:
  explicit AccountScope(Account* account) : previous_(meter.account) { switchTo(account); }
  AccountScope(const AccountScope&) = delete;
  AccountScope& operator=(const AccountScope&) = delete;
  ~AccountScope() { switchTo(previous_); }

 private:
  static void switchTo(Account* account);

  Account* previous_;
};

/// Makes a block larger. It may be null, and is left as it was if this throws.
void* resize(void* block, size_t oldBytes, size_t newBytes);
void free(void* block, size_t bytes) noexcept;

/// Throws the error of a game that has reached the limit.
[[noreturn]] void exhausted();
/// What `std::bad_alloc` means to a game.
Fault machineIsFull();

}  // namespace pbml::vm::memory
