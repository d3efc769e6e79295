#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <span>
#include "vm/commit/lane_merge.hpp"
#include "vm/rules/call.hpp"
#include "vm/rules/votes.hpp"
#include "vm/schedule/profile.hpp"
#include "vm/threads.hpp"

namespace pbml::vm {

/// Runs the actors of one wave after another, with the results of canonical order on any number of threads.
///
/// Actors come in batches, which run one after the other. A batch that is worth it, and whose code neither assigns nor
/// creates, is cut into chunks for the threads, each with a journal of its own.
class Wave {
 public:
  Wave(GameState& state, Threads& threads, Votes& votes, Profile* profile);

  void begin();
  void runHandler(const HandlerPlan& handler, std::span<const Ref> objects);
  void runCalls(Calls& calls);
  /// One actor, on the game's own thread.
  void runAlone(std::function<void()> actor);
  void end();

  /// The loop passes and calls of the wave's handlers and orders so far.
  int64_t work() const { return work_; }
  void noteWork(int64_t steps) { work_ += steps; }

  /// The machine of the game's own thread.
  Machine& machine() { return *machines_.front(); }
  /// Where what runs on the game's own thread writes.
  Journal& journal() { return *inUse_.back(); }
  Journals journals() const { return inUse_; }
  /// Sends on what the actors have printed.
  void flushOutput();
  void clearJournals();
  /// Runs work that may leave a wave unfinished by throwing. Such a wave's writes borrow from its orders, which may go
  /// before the game does, so they are let go of at once. What it has printed is sent on.
  template <typename Work>
  auto abandonIfThrows(Work work) {
    try {
      return work();
    } catch (...) {
      abandon();
      throw;
    }
  }

 private:
  void abandon();
  /// Runs a range of a batch's actors, and gives the work that they did: loop passes, calls and a little for each.
  using RunRange = std::function<int64_t(Machine&, size_t, size_t)>;

  /// `handler` is null for a batch of calls.
  void runBatch(size_t count, const HandlerPlan* handler, const RunRange& run);
  int64_t runShared(size_t begin, size_t end, const HandlerPlan* handler, const RunRange& run);
  void runRangeOfCalls(std::span<const Call> calls);
  Journal& addJournal();

  GameState& state_;
  Threads& threads_;
  Votes& votes_;
  Profile* profile_;
  std::vector<std::unique_ptr<Machine>> machines_;
  std::vector<std::unique_ptr<Journal>> journals_;
  std::vector<Journal*> inUse_;
  /// By handler: what its actors did the last time, or 0.
  std::vector<int64_t> workPerActor_;
  int64_t work_ = 0;
  /// For `audit`, every actor waits here until the wave ends.
  std::vector<std::function<void()>> heldBack_;
};

}  // namespace pbml::vm
