#include "vm/native/native_tier.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <vector>

#include "vm/interp/machine.hpp"
#include "vm/native/compile.hpp"

namespace pbml::vm {
namespace {

#ifdef PBML_HAS_NATIVE_BACK_END
constexpr bool kHasBackEnd = true;
#else
constexpr bool kHasBackEnd = false;
#endif

/// The first is prime, so that no cycle of calls hides from it.
constexpr int64_t kEntriesToASample = 127;
constexpr int64_t kPassesToASample = 1024;
/// Compiling a routine costs about as much as interpreting it this many times.
constexpr int64_t kRunsWorthCompiling = 50'000;

class NativeTier : public Tier {
 public:
  explicit NativeTier(const Linked& linked) : compiling_(linked.options.compiling), records_(linked.routines.size()) {}

  Sampling sampling() const override {
    if (compiling_ == Compiling::Everything) return {.entries = 1};
    if (compiling_ == Compiling::EveryLoop) return {.passMask = 0};
    return {kEntriesToASample, kPassesToASample - 1};
  }

  void noteEntries(const Routine& routine, const Machine& machine) override {
    if (!warm(routine, kEntriesToASample)) return;
    if (void* const code = codeFor({routine}, machine))
      routine.run.store(reinterpret_cast<Entry>(code), std::memory_order_release);
  }

  Entry notePasses(const Routine& routine, const Op* jump, const Machine& machine) override {
    if (!warm(routine, kPassesToASample)) return nullptr;
    Record& record = records_[routine.id];
    // A routine that is entered again is compiled whole. One that runs just once needs only its rest.
    if (record.hasLeftInterpreter.exchange(true) && compiling_ == Compiling::WhatIsHot) noteEntries(routine, machine);
    return reinterpret_cast<Entry>(codeFor({routine, Job::Kind::RestOfLoop, jump}, machine));
  }

  HandlerLoop loopOf(const Routine& handler, size_t objects, const Machine& machine) override {
    constexpr size_t kFewestObjects = 8;
    std::atomic<HandlerLoop>& loop = records_[handler.id].loop;
    if (const HandlerLoop known = loop.load(std::memory_order_acquire)) return known;
    const bool isWanted =
        compiling_ == Compiling::WhatIsHot ? objects >= kFewestObjects : compiling_ == Compiling::Everything;
    if (!isWanted || !warm(handler, static_cast<int64_t>(objects))) return nullptr;
    loop.store(reinterpret_cast<HandlerLoop>(codeFor({handler, Job::Kind::Handler}, machine)),
               std::memory_order_release);
    return loop;
  }

 private:
  using Job = native::Job;

  struct Record {
    std::atomic<int64_t> heat = 0;
    std::atomic<bool> cannotCompile = false;
    std::atomic<bool> hasLeftInterpreter = false;
    std::atomic<HandlerLoop> loop = nullptr;
  };

  /// Says whether the routine is now worth compiling. What drives a test's game throws through its callers, as nothing
  /// may through native code.
  bool warm(const Routine& routine, int64_t runs) {
    Record& record = records_[routine.id];
    if (routine.reach.drivesGame || record.cannotCompile) return false;
    return compiling_ != Compiling::WhatIsHot || (record.heat += runs) >= kRunsWorthCompiling;
  }

  void* codeFor(const Job& job, const Machine& machine) {
    if constexpr (kHasBackEnd) {
      const std::scoped_lock lock(mutex_);
      const std::tuple key(job.routine.id, job.kind, job.jump);
      if (const auto known = compiled_.find(key); known != compiled_.end()) return known->second.start();
      try {
        if (std::optional<ExecutableMemory> code = native::compile(job, machine, copies_))
          return compiled_.emplace(key, std::move(*code)).first->second.start();
      } catch (const std::bad_alloc&) {
        // The interpreter needs no more memory.
      }
    }
    records_[job.routine.id].cannotCompile = true;
    return nullptr;
  }

  const Compiling compiling_;
  /// By function.
  std::vector<Record> records_;
  std::mutex mutex_;
  std::map<std::tuple<FunctionId, Job::Kind, const Op*>, ExecutableMemory> compiled_;
  native::OpCopies copies_;
};

}  // namespace

std::unique_ptr<Tier> makeNativeTier(const Linked& linked) {
  const ImageOptions& options = linked.options;
  if (!kHasBackEnd || options.compiling == Compiling::Nothing || options.observable) return nullptr;
  return std::make_unique<NativeTier>(linked);
}

}  // namespace pbml::vm
