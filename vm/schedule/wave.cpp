#include "vm/schedule/wave.hpp"

#include <algorithm>
#include <atomic>
#include <map>

#include <span>
#include "vm/coverage.hpp"
#include "vm/schedule/stopwatch.hpp"
#include "vm/world/audit_order.hpp"

namespace pbml::vm {
namespace {

/// Work is counted in loop passes and calls, each a few nanoseconds.
constexpr int64_t kWorkOfAnActor = 4;
constexpr int64_t kWorkWorthSharing = 40'000;
constexpr size_t kChunksPerThread = 8;
/// Of a batch whose work is unknown, one part in this many runs first to measure it.
constexpr size_t kTrialShare = 32;

[[noreturn]] void failActor(Machine& machine) {
  Fault fault = machine.takeFault();
  fault.diagnostic().notes.push_back({{}, "for " + machine.world.describe(machine.self)});
  throw Fault(std::move(fault));
}

/// The loop in which most games spend their time. `Plain` says that the handler has one routine and no observer.
template <bool Plain>
int64_t runHandlerRange(Machine& machine, const HandlerPlan& handler, std::span<const Ref> objects, Ballot* ballots,
                        unsigned& cast) {
  const int64_t allowance = machine.state.options.limits.steps;
  const Routine* routine = handler.dispatch.routine;
  Slot* const frame = machine.arguments();
  machine.nameActors(routine->source->name);
  if (const HandlerLoop loop =
          Plain && machine.linked.tier ? machine.linked.tier->loopOf(*routine, objects.size(), machine) : nullptr) {
    HandlerRuns runs{objects.data(), objects.data() + objects.size(), ballots};
    if (loop(runs, frame, machine, allowance) == kFailed) failActor(machine);
    cast = static_cast<unsigned>(runs.cast);
    return runs.steps + kWorkOfAnActor * std::ssize(objects);
  }
  int64_t work = 0;
  unsigned votes = 0;
  for (const Ref object : objects) {
    if constexpr (!Plain) {
      routine = &handler.dispatch.select(machine.columns, object);
      if (Observer* observer = machine.state.options.observer) observer->actorBegins({routine->id, object});
    }
    machine.beginActor(object, Ballot::Done);
    frame[0] = object;
    const int64_t left = machine.enter(*routine, frame, allowance);
    if (left == kFailed) [[unlikely]]
      failActor(machine);
    work += allowance - left;
    ballots[rowOf(object)] = machine.vote;
    votes |= ballotBit(machine.vote);
  }
  cast = votes;
  return work + kWorkOfAnActor * static_cast<int64_t>(objects.size());
}

int64_t runCall(Machine& machine, const Call& call) {
  const Function& function = *call.routine->source;
  if (Observer* observer = machine.state.options.observer) {
    const auto hear = call.origin == nullptr ? &Observer::delivered : &Observer::replaced;
    if (call.event != kNone)
      (observer->*hear)(call.event, {call.arguments, function.parameterCount - 1}, call.self, call.routine->id);
    observer->actorBegins({call.routine->id, call.self});
  }
  machine.nameActors(function.name, call.ordinal);
  machine.beginActor(call.self, Ballot::NotAllowed);
  Slot* const frame = machine.arguments();
  frame[0] = call.self;
  for (uint32_t i = 1; i < function.parameterCount; ++i) frame[i] = call.arguments[i - 1];
  const int64_t allowance = machine.state.options.limits.steps;
  machine.origin = call.origin;
  const int64_t left = machine.run(*call.routine, allowance);
  machine.origin = nullptr;
  if (left == kFailed) failActor(machine);
  return allowance - left + kWorkOfAnActor;
}

/// Counts only an object's own runs of one name, so that what others do never shifts its rolls.
void numberDrawingCalls(const Calls& calls) {
  std::map<std::pair<Ref, std::string_view>, uint32_t> runs;
  for (Call& call : calls) {
    if (call.routine->reach.draws) call.ordinal = runs[{call.self, call.routine->source->name}]++;
  }
}

}  // namespace

Wave::Wave(GameState& state, Threads& threads, Votes& votes, Profile* profile)
    : state_(state), threads_(threads), votes_(votes), profile_(profile), workPerActor_(state.linked.handlers.size()) {
  machines_.push_back(std::make_unique<Machine>(state));
  addJournal();
}

Journal& Wave::addJournal() {
  if (inUse_.size() == journals_.size()) journals_.push_back(std::make_unique<Journal>(state_.linked));
  return *inUse_.emplace_back(journals_[inUse_.size()].get());
}

void Wave::begin() {
  if (Observer* observer = state_.options.observer) observer->waveBegins();
  machine().useJournal(&journal());
  work_ = 0;
}

void Wave::end() {
  if (!heldBack_.empty()) {
    std::vector<std::function<void()>> actors = std::exchange(heldBack_, {});
    permuteForAudit(state_, std::span(actors));
    for (const auto& actor : actors) actor();
  }
  machine().effort += work_;
  machine().useJournal(nullptr);
}

void Wave::runAlone(std::function<void()> actor) {
  if (state_.options.actorOrder == 0) return actor();
  heldBack_.push_back(std::move(actor));
}

void Wave::runHandler(const HandlerPlan& handler, std::span<const Ref> objects) {
  if (objects.empty()) return;
  const Dispatch& dispatch = handler.dispatch;
  const Stopwatch stopwatch(profile_, state_.progress.step, dispatch.routine, objects.size());
  if (Coverage* coverage = state_.options.coverage) coverage->functions[dispatch.routine->id] = 1;
  const bool inOrder =
      dispatch.routine->reach.inOrder || std::any_of(dispatch.overrides.begin(), dispatch.overrides.end(),
                                                     [](const auto& answer) { return answer.second->reach.inOrder; });
  const auto runRange =
      dispatch.overrides.empty() && state_.options.observer == nullptr ? runHandlerRange<true> : runHandlerRange<false>;
  const auto runHere = [this, runRange, &handler](std::span<const Ref> some) {
    unsigned cast = 0;
    work_ += runRange(machine(), handler, some, votes_.ballots(handler), cast);
    votes_.noteBallots(handler, cast);
  };
  if (state_.options.actorOrder != 0) {
    for (const Ref& object : objects) heldBack_.emplace_back([runHere, &object] { runHere({&object, 1}); });
    return;
  }
  if (inOrder || threads_.count() == 1) return runHere(objects);

  std::atomic<unsigned> allCast = 0;
  std::atomic<int64_t> allWork = 0;
  runBatch(objects.size(), &handler, [&](Machine& runner, size_t begin, size_t end) {
    unsigned cast = 0;
    const int64_t work = runRange(runner, handler, objects.subspan(begin, end - begin), votes_.ballots(handler), cast);
    allCast |= cast;
    allWork += work;
    return work;
  });
  work_ += allWork;
  votes_.noteBallots(handler, allCast);
}

void Wave::runCalls(Calls& calls) {
  numberDrawingCalls(calls);
  if (Coverage* coverage = state_.options.coverage) {
    for (const Call& call : calls) coverage->functions[call.routine->id] = 1;
  }
  if (state_.options.actorOrder != 0) {
    for (const Call& call : calls) heldBack_.emplace_back([this, &call] { runCall(machine(), call); });
    return;
  }
  if (profile_ == nullptr) return runRangeOfCalls(calls.from(0));
  for (const Call* first = calls.begin(); first != calls.end();) {
    const Call* last = first;
    while (last != calls.end() && last->routine == first->routine) ++last;
    const Stopwatch stopwatch(profile_, state_.progress.step, first->routine, static_cast<size_t>(last - first));
    runRangeOfCalls({std::exchange(first, last), last});
  }
}

void Wave::runRangeOfCalls(std::span<const Call> calls) {
  const auto run = [&](Machine& runner, size_t begin, size_t end) {
    int64_t work = 0;
    for (const Call& call : calls.subspan(begin, end - begin)) work += runCall(runner, call);
    return work;
  };
  if (threads_.count() == 1 ||
      std::any_of(calls.begin(), calls.end(), [](const Call& call) { return call.routine->reach.inOrder; })) {
    machine().effort += run(machine(), 0, calls.size());
    return;
  }
  runBatch(calls.size(), nullptr, run);
}

void Wave::runBatch(size_t count, const HandlerPlan* handler, const RunRange& run) {
  int64_t unknown = 0;
  int64_t& workPerActor = handler == nullptr ? unknown : workPerActor_[handler->id];
  const bool forced = state_.options.chunkSize != 0;
  size_t done = 0;
  if (workPerActor == 0 && !forced) {
    done = (count + kTrialShare - 1) / kTrialShare;
    workPerActor = run(machine(), 0, done) / static_cast<int64_t>(done);
  }
  const auto left = static_cast<int64_t>(count - done);
  if (left == 0) return;
  const bool shared = left > 1 && (forced || workPerActor >= kWorkWorthSharing / left);
  workPerActor = (shared ? runShared(done, count, handler, run) : run(machine(), done, count)) / left;
}

int64_t Wave::runShared(size_t begin, size_t end, const HandlerPlan* handler, const RunRange& run) {
  constexpr size_t kMostForcedChunks = 256;
  const size_t count = end - begin;
  const size_t forced = state_.options.chunkSize;
  const size_t chunks = forced != 0 ? std::min((count + forced - 1) / forced, kMostForcedChunks)
                                    : std::min(count, threads_.count() * kChunksPerThread);
  machine().useJournal(nullptr);
  state_.immediates.share();
  while (machines_.size() < std::min(threads_.count(), chunks)) {
    constexpr unsigned kActorBitsPerThread = 48;
    machines_.push_back(std::make_unique<Machine>(state_));
    machines_.back()->actor = uint64_t{machines_.size()} << kActorBitsPerThread;
  }
  if (!journal().lanesInUse.empty()) addJournal();
  const size_t firstJournal = inUse_.size() - 1;
  journal().chunkOf = handler;
  for (size_t chunk = 1; chunk < chunks; ++chunk) addJournal().chunkOf = handler;

  std::vector<std::optional<Fault>> faults(chunks);
  std::atomic<size_t> failedChunk = chunks;
  std::atomic<int64_t> work = 0;
  threads_.forEach(chunks, [&](size_t chunk, size_t thread) {
    if (failedChunk < chunk) return;
    Machine& runner = *machines_[thread];
    runner.useJournal(inUse_[firstJournal + chunk]);
    try {
      work += run(runner, begin + count * chunk / chunks, begin + count * (chunk + 1) / chunks);
    } catch (Fault& fault) {
      faults[chunk] = std::move(fault);
      failedChunk = chunk;
    }
    runner.useJournal(nullptr);
  });

  for (size_t chunk = 0; chunk < chunks; ++chunk) {
    if (!faults[chunk]) continue;
    // In canonical order the later actors would never have run.
    for (; inUse_.size() > firstJournal + chunk + 1; inUse_.pop_back()) inUse_.back()->clear();
    throw Fault(std::move(*faults[chunk]));
  }
  machine().useJournal(&addJournal());
  return work;
}

void Wave::flushOutput() {
  for (Journal* journal : inUse_) {
    if (journal->output.empty()) continue;
    if (Console* console = state_.options.console) console->print({journal->output.begin(), journal->output.size()});
    journal->output.clear();
  }
}

void Wave::abandon() {
  for (const std::unique_ptr<Machine>& each : machines_) each->useJournal(nullptr);
  state_.immediates.keepOrder();
  state_.immediates.seal();
  flushOutput();
  clearJournals();
}

void Wave::clearJournals() {
  machine().useJournal(nullptr);
  for (Journal* journal : inUse_) journal->clear();
  inUse_.resize(1);
}

}  // namespace pbml::vm
