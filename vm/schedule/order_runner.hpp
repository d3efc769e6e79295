#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "vm/schedule/order.hpp"
#include "vm/schedule/wave.hpp"

namespace pbml::vm {

/// Runs the orders of one wave, each all or nothing.
class OrderRunner {
 public:
  /// In place of a step: orders run whatever theirs is.
  static constexpr StepId kAnyStep = kNone - 1;

  OrderRunner(GameState& state, Wave& wave, Profile* profile) : state_(state), wave_(wave), profile_(profile) {}

  /// `kNone` for the commands that handle `priority`.
  void beginWave(StepId step);
  /// Players come in canonical order.
  void add(Ref player, std::span<Order* const> orders);

  /// Runs them all; once more after `rejectCulprit`.
  void run();
  /// Rejects the last order that wrote to what the commit failed on. False if none did.
  bool rejectCulprit(const CommitFailure& failure);
  /// Undoes all that the wave has done, to orders and handlers alike.
  void undoWave();

  bool anyAccepted() const {
    return std::any_of(entries_.begin(), entries_.end(),
                       [](const Entry& entry) { return entry.order->verdict == Verdict::Accepted; });
  }
  /// Calls `visit` for the player of each accepted order.
  template <typename Visit>
  void forEachAccepted(Visit visit) const {
    for (const Entry& entry : entries_) {
      if (entry.order->verdict == Verdict::Accepted) visit(entry.player);
    }
  }

 private:
  struct Entry {
    Order* order;
    Ref player;
    Verdict verdictBefore;
    bool rejectedByCommit = false;
  };
  /// An accepted order's write.
  struct Footprint {
    ColumnId column;
    uint32_t row;
    uint32_t entry;
    uint32_t deepWrite;
  };

  void runPlayer(size_t begin, size_t end);
  void runOrder(uint32_t entry);
  bool tryOrder(uint32_t entry, const Reading& reading, Ref subject);
  void loadArguments(const Reading& reading, Ref subject);
  void noteFootprints(uint32_t entry, Immediates::Mark assignments);
  void noteFailure(Order& order, Ref subject);
  static void reject(Entry& entry, const CommitFailure& failure);

  GameState& state_;
  Wave& wave_;
  Profile* profile_;
  StepId step_ = kNone;
  std::vector<Entry> entries_;
  Buffer<Footprint> footprints_;
  Journal::Mark mark_;
  /// Loop passes and calls for each order of the present player.
  int64_t allowance_ = 0;
};

}  // namespace pbml::vm
