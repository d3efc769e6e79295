#pragma once

#include <memory>
#include <optional>
#include <span>

#include "vm/commit/journal.hpp"
#include "vm/commit/write_tree.hpp"
#include "vm/interp/stack.hpp"
#include "vm/interp/stat_reads.hpp"
#include "vm/observer.hpp"
#include "vm/step_budget.hpp"
#include "vm/value/fault.hpp"
#include "vm/world/game_state.hpp"
#include "vm/world/random.hpp"

#if __has_cpp_attribute(clang::musttail)
#define PBML_HAS_TAIL_CALLS 1
#else
#define PBML_HAS_TAIL_CALLS 0
#endif

namespace pbml::vm {

/// Thrown through C++ code that has called back into PbML, when that has failed. The machine has the fault.
struct NestedFailure {};

/// Runs actors, one at a time, on one thread.
class alignas(kCacheLine) Machine {
 public:
  explicit Machine(GameState& game);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine() { pendingWrites_.clear(); }

  // Running actors.

  /// The following actors write to this journal. Null, for pure code, also ends the use of the last one.
  void useJournal(Journal* into);
  /// For a machine that waits in the middle of a call while another runs on the same thread.
  void usePrivateStack() { stack_.usePrivateSlots(); }
  /// Names the random streams of the following actors.
  void nameActors(std::string_view member, uint64_t ordinal = 0) {
    member_ = member;
    ordinal_ = ordinal;
  }
  void beginActor(Ref object, Ballot ballot) {
    ++actor;
    self = object;
    vote = ballot;
  }
  /// Where the arguments of `run` go, and then its result.
  Slot* arguments() const { return stack_.begin(); }
  /// Gives how much of `allowance` is left, or `kFailed`.
  int64_t run(const Routine& routine, int64_t allowance) { return enter(routine, stack_.begin(), allowance); }
  /// The same on a budget that other runs share. Gives false on failure.
  bool run(const Routine& routine, StepBudget& shared);

  /// Runs pure code or a bot as an actor of its own. The arguments are borrowed and frozen. Throws on failure.
  Slot evaluate(const Routine& routine, std::span<const Slot> values, StepBudget* shared = nullptr);
  /// Prepares for C++ code that may use `call`, runs it, and throws if it fails.
  template <typename Work>
  auto withCalls(Work work) {
    top = stack_.begin();
    budget = state.options.limits.steps;
    try {
      const EffortCount count{*this};
      return work();
    } catch (const NestedFailure&) {
      throw takeFault();
    }
  }

  /// The same on a budget that other runs share, and as part of the present actor. Gives the fault, if any.
  template <typename Work>
  std::optional<Fault> tryWithCalls(StepBudget& shared, Work work) {
    top = stack_.begin();
    const int64_t allowance = budget = shared.allowance();
    std::optional<Fault> fault;
    try {
      work();
    } catch (const NestedFailure&) {
      budget = budgetAtFailure_;
      fault = takeFault();
    } catch (Fault& thrown) {
      fault = std::move(thrown);
    }
    shared.spend(allowance - std::max<int64_t>(budget, 0));
    return fault;
  }
  /// After a failure: tells the observer of it, unless it has come up from a call.
  void showFailure(Observer& observer) const {
    if (trace_.size() == 1) observer.failed(*fault_, refused_);
  }
  /// After a failure: the fault, with its stack trace.
  Fault takeFault();
  /// After a failure: the message of the `require` that it was, if it was one. Either this or `takeFault` ends it.
  std::optional<std::string> takeRefusal();

  // An order's draws and `pending` writes are undone with it.
  void beginOrder();
  void undoOrder();

  // For ops and natives.

  int64_t enter(const Routine& routine, Slot* frame, int64_t allowance) {
    return routine.run.load(std::memory_order_acquire)(routine, frame, *this, allowance);
  }
  /// Runs from `op` to the end of its routine. `latest` is what the op before it would have left.
  int64_t execute(const Op* op, Slot* frame, int64_t allowance, Slot latest = 0) {
#if PBML_HAS_TAIL_CALLS
    return op->run(op, frame, *this, allowance, latest, asFloat(latest));
#else
    next = {nullptr, latest, asFloat(latest)};
    for (; op != nullptr; op = std::exchange(next.op, nullptr)) {
      allowance = op->run(op, frame, *this, allowance, next.latest, next.latestFloat);
    }
    return allowance;
#endif
  }
  /// Calls back into pure PbML above `top`. Cells among the arguments must be frozen, or else the last must be one and
  /// `countsLast`. Throws `NestedFailure`.
  Slot call(const Routine& routine, std::initializer_list<Slot> values, bool countsLast = false) {
    if (--budget < 0 || depthLeft == 0) [[unlikely]]
      refuseCall();
    Slot* const frame = top;
    for (Slot* parameter = frame; const Slot value : values) *parameter++ = value;
    if (countsLast) retain(*std::prev(values.end()));
    --depthLeft;
    budget = enter(routine, frame, budget);
    ++depthLeft;
    top = frame;
    if (budget == kFailed) [[unlikely]]
      throw NestedFailure{};
    return *frame;
  }
  RandomStream& random();
  WriteTree& pendingWrites();

  /// Ends the op's routine with a new fault, which points at the op if it has no place. Gives `kFailed`.
  int64_t fail(const Op* op, Slot* frame, Fault fault);
  int64_t refuse(const Op* op, Slot* frame, std::string_view message);
  /// Ends the op's routine because something that it called has failed. Gives `kFailed`.
  int64_t unwind(const Op* op, Slot* frame);
  /// Where an op points: itself for 0, or its operand `a` or `b` for 1 or 2.
  Span spanOf(const Op* op, size_t part = 0) const;
  /// Native code runs single ops as copies, each followed by an `ops::endOfCopy` that points at its original.
  static const Op* originalOf(const Op* op);
  Fault outOfSteps() const;
  Fault tooDeep() const;
  bool hasRoom(const Slot* frame, uint32_t size) const { return stack_.hasRoom(frame, size, depthLeft); }

  Slot* const* columns;
  Lane* lanes = nullptr;
  int64_t depthLeft;
  /// Tells this actor from all others of the wave.
  uint64_t actor = 0;
  Ref self = kNull;
  Ballot vote = Ballot::NotAllowed;
  Journal* journal = nullptr;
  const Progress* progress;
  /// See `Tier::Sampling`.
  int64_t entriesUntilSample = INT64_MAX;
  int64_t passMask = INT64_MIN;
  /// While a slow op runs: what is left of the actor's budget, and the first free slot.
  int64_t budget = 0;
  Slot* top = nullptr;
  /// The running order and its line, or null and 0.
  const Order* order = nullptr;
  int64_t orderLine = 0;
  /// The replacement that the running actor's events come from, or null.
  const Origin* origin = nullptr;
  StatReads statReads;
  /// See `Game::effort`.
  int64_t effort = 0;
  /// Where a compiler has no guaranteed tail calls, each op leaves the next here.
  struct {
    const Op* op = nullptr;
    Slot latest = 0;
    double latestFloat = 0;
  } next;
  /// Where the latest read of a map found its key. Only a hint: it may be stale.
  const void* latestEntry = nullptr;
  /// Of a fused op that has met a rare case.
  std::array<Mode, 2> modes{};

  GameState& state;
  const Linked& linked;
  World& world;

 private:
  struct Frame {
    const Routine* routine;
    Span span;
  };

  /// Counts the steps of a `withCalls`, however it ends.
  struct EffortCount {
    Machine& machine;
    ~EffortCount() { machine.effort += machine.state.options.limits.steps - std::max<int64_t>(machine.budget, 0); }
  };

  [[noreturn]] void refuseCall() const;

  Stack stack_;
  std::string_view member_;
  uint64_t ordinal_ = 0;
  RandomStream random_;
  uint64_t randomActor_ = 0;
  std::pair<RandomStream, uint64_t> randomBeforeOrder_;
  WriteTree pendingWrites_;
  uint64_t pendingActor_ = 0;
  std::optional<Fault> fault_;
  bool refused_ = false;
  int64_t budgetAtFailure_ = 0;
  std::vector<Frame> trace_;
};

/// The `Entry` that every routine has at first.
int64_t interpret(const Routine& routine, Slot* frame, Machine& machine, int64_t budget);
/// That of a `steppable` image.
int64_t interpretStepwise(const Routine& routine, Slot* frame, Machine& machine, int64_t budget);

}  // namespace pbml::vm
