#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "vm/choices/admission.hpp"
#include "vm/schedule/order.hpp"
#include "vm/schedule/wave.hpp"

namespace pbml::vm {

/// Why the player cannot give the command to the subject, or `Waiting` if they can.
Verdict obstacleTo(const World& world, Ref player, Ref subject, const Command& command);

/// Runs the orders of one wave, each all or nothing.
class OrderRunner {
 public:
  /// What is left of an order that is only rehearsed.
  enum class Keeping : uint8_t { Nothing, Writes };

  OrderRunner(GameState& state, Wave& wave, Profile* profile)
      : state_(state), wave_(wave), profile_(profile), admission_(wave.machine()) {}

  /// Gives every player a whole budget, which lasts until the turn ends or waits.
  void renewBudgets() { budgets_.clear(); }

  /// `kNone` for the commands that handle `priority` or `question`.
  void beginWave(StepId step);
  /// Players come in canonical order.
  void add(Ref player, std::span<Order* const> orders);

  /// Runs them all; once more after `rejectCulprit`.
  void run();
  /// In place of `beginWave` and `add`, for orders that come one by one, and whose bodies run only where they may be
  /// previewed.
  void beginRehearsal(StepId step, Ref player);
  /// Runs one more order as part of the same actor. If it is kept, it must stay where it is until the commit.
  void rehearse(Order& order, Keeping keeping);
  /// Whether any order wrote to what the commit failed on.
  bool hasSuspects(const CommitFailure& failure) const { return !suspectsOf(failure).empty(); }

  /// After `undoWave`: rejects one of the suspects. `failsAlone` says whether the commit of a wave that has just run
  /// would fail, and changes nothing.
  void rejectCulprit(const CommitFailure& failure, const std::function<bool()>& failsAlone);

  /// Notes steps that were wasted on a wave that must run again.
  void noteWasted(int64_t steps) { wastedSteps_ += steps; }

  /// Charges the players for the run that is kept.
  void chargePlayers();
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
    /// The size of the amount, if it is an `inc` or a `dec`.
    double amount;
  };

  /// What is known of one player's part in this wave.
  struct Sender {
    Ref player;
    size_t firstEntry;
    size_t endEntry;
    /// What their budget is after the latest run.
    StepBudget budget;
    int64_t rejections = 0;
    std::optional<bool> failsAlone = {};
  };

  void runPlayer(Sender& sender);
  std::vector<Footprint> suspectsOf(const CommitFailure& failure) const;
  Sender& senderOf(const Footprint& footprint);
  bool senderFailsAlone(Sender& sender, const std::function<bool()>& failsAlone);
  const Footprint& chooseCulprit(std::span<const Footprint> suspects, const std::function<bool()>& failsAlone);
  void runOrder(uint32_t entry);
  bool tryOrder(uint32_t entry, const Reading& reading, Ref subject);
  /// These two set the order's verdict if they give false.
  bool admit(Order& order, Ref player, const Reading& reading, Ref subject);
  bool runBody(Order& order, const Reading& reading, Ref subject);
  void loadArguments(const Reading& reading, Ref subject);
  void noteFootprints(uint32_t entry, Immediates::Mark assignments);
  void noteFault(Order& order, Ref subject, Fault fault) const;
  void beginActor(Sender& sender);
  void runEntry(uint32_t entry);
  static void reject(Entry& entry, const CommitFailure& failure);

  GameState& state_;
  Wave& wave_;
  Profile* profile_;
  Admission admission_;
  /// The arguments that admission has made for this wave's orders. Their writes only borrow them.
  std::vector<Value> admitted_;
  StepId step_ = kNone;
  /// Set in a rehearsal.
  std::optional<Keeping> keeping_;
  std::vector<Entry> entries_;
  Buffer<Footprint> footprints_;
  Journal::Mark mark_;
  std::vector<Sender> senders_;
  /// By the player's row.
  std::vector<StepBudget> budgets_;
  StepBudget* runningBudget_ = nullptr;
  int64_t wastedSteps_ = 0;
};

}  // namespace pbml::vm
