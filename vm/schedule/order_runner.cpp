#include "vm/schedule/order_runner.hpp"

#include <algorithm>

#include "vm/schedule/stopwatch.hpp"
#include "vm/world/scrubber.hpp"

namespace pbml::vm {
namespace {

/// Of several subjects' verdicts, the player is told of the one that came nearest to acceptance.
int nearness(Verdict verdict) {
  switch (verdict) {
    case Verdict::Waiting: return 0;
    case Verdict::SubjectGone: return 1;
    case Verdict::NotOwned: return 2;
    case Verdict::WrongState: return 3;
    case Verdict::Refused:
    case Verdict::Failed: return 4;
    case Verdict::Accepted: return 5;
  }
  return 0;
}

/// Says whether it is now the order's verdict.
bool offerVerdict(Order& order, Verdict verdict) {
  if (nearness(verdict) <= nearness(order.verdict)) return false;
  order.verdict = verdict;
  order.reason.clear();
  order.error.reset();
  return true;
}

}  // namespace

void OrderRunner::beginWave(StepId step) {
  step_ = step;
  entries_.clear();
}

void OrderRunner::add(Ref player, std::span<Order* const> orders) {
  for (Order* order : orders) entries_.push_back({order, player, order->verdict});
}

void OrderRunner::run() {
  footprints_.clear();
  for (size_t begin = 0; begin < entries_.size();) {
    size_t end = begin;
    while (end < entries_.size() && entries_[end].player == entries_[begin].player) ++end;
    wave_.runAlone(
        [this, first = static_cast<uint32_t>(begin), last = static_cast<uint32_t>(end)] { runPlayer(first, last); });
    begin = end;
  }
}

void OrderRunner::runPlayer(size_t begin, size_t end) {
  Machine& machine = wave_.machine();
  machine.nameActors("orders");
  machine.beginActor(entries_[begin].player, Ballot::NotAllowed);
  allowance_ = state_.options.limits.steps;
  for (auto entry = static_cast<uint32_t>(begin); entry < end; ++entry) {
    if (entries_[entry].rejectedByCommit) continue;
    Order& order = *entries_[entry].order;
    order.verdict = entries_[entry].verdictBefore;
    order.subject = kNull;
    machine.order = &order;
    machine.orderLine = order.line;
    runOrder(entry);
  }
  machine.order = nullptr;
  machine.orderLine = 0;
}

void OrderRunner::runOrder(uint32_t entry) {
  const Order& order = *entries_[entry].order;
  const auto isDue = [&](const Reading& reading) { return step_ == kAnyStep || reading.command->step == step_; };
  if (order.readings.size() == 1) {
    const Reading& reading = order.readings.front();
    if (!isDue(reading)) return;
    for (const Ref subject : *reading.subjects) {
      if (tryOrder(entry, reading, subject)) return;
    }
    return;
  }
  std::vector<std::pair<Ref, const Reading*>> attempts;
  for (const Reading& reading : order.readings) {
    if (!isDue(reading)) continue;
    for (const Ref subject : *reading.subjects) attempts.emplace_back(subject, &reading);
  }
  std::sort(attempts.begin(), attempts.end());
  for (const auto& [subject, reading] : attempts) {
    if (tryOrder(entry, *reading, subject)) return;
  }
}

void OrderRunner::loadArguments(const Reading& reading, Ref subject) {
  Slot* const frame = wave_.machine().arguments();
  frame[0] = subject;
  for (size_t i = 0; i < reading.arguments.size(); ++i) {
    const TypeId type = reading.command->parameters[i].type;
    frame[i + 1] = reading.arguments[i].slot();
    if (!state_.linked.referents[type].empty()) Scrubber(state_.linked, state_.world).scrub(type, frame[i + 1]);
  }
}

bool OrderRunner::tryOrder(uint32_t entry, const Reading& reading, Ref subject) {
  Order& order = *entries_[entry].order;
  const Ref player = entries_[entry].player;
  const World& world = state_.world;
  const Verdict obstacle = !world.isLive(subject)                            ? Verdict::SubjectGone
                           : world.ownerOf(subject) != player                ? Verdict::NotOwned
                           : !world.inState(subject, reading.command->state) ? Verdict::WrongState
                                                                             : Verdict::Waiting;
  if (obstacle != Verdict::Waiting) {
    offerVerdict(order, obstacle);
    return false;
  }

  const Routine& routine = state_.linked.routines[reading.command->function];
  const Stopwatch stopwatch(profile_, state_.progress.step, &routine, 1);
  Observer* const observer = state_.options.observer;
  Machine& machine = wave_.machine();
  if (observer != nullptr) observer->actorBegins({routine.id, subject, player, order.line});
  wave_.journal().mark(mark_);
  const Immediates::Mark assignments = state_.immediates.beginOrder();
  machine.beginOrder();
  loadArguments(reading, subject);
  if (machine.run(routine, allowance_) != kFailed) {
    noteFootprints(entry, assignments);
    state_.immediates.keepOrder();
    offerVerdict(order, Verdict::Accepted);
    order.subject = subject;
    return true;
  }
  noteFailure(order, subject);
  machine.undoOrder();
  state_.immediates.undoOrder(assignments);
  wave_.journal().truncate(mark_);
  if (observer != nullptr) observer->actorUndone();
  return false;
}

void OrderRunner::noteFailure(Order& order, Ref subject) {
  // After one order has run away, the player's others get less, or ten thousand such would hold the turn for hours.
  constexpr int64_t kAllowanceAfterRunaway = 100'000;
  Machine& machine = wave_.machine();
  if (std::optional<std::string> refusal = machine.takeRefusal()) {
    if (offerVerdict(order, Verdict::Refused)) order.reason = std::move(*refusal);
    return;
  }
  Fault fault = machine.takeFault();
  fault.diagnostic().notes.push_back({{}, "for " + state_.world.describe(subject)});
  if (fault.outOfMemory) throw Fault(std::move(fault));
  if (fault.outOfSteps) allowance_ = std::min(allowance_, kAllowanceAfterRunaway);
  if (offerVerdict(order, Verdict::Failed)) order.error = std::move(fault.diagnostic());
}

void OrderRunner::noteFootprints(uint32_t entry, Immediates::Mark assignments) {
  const Journal& journal = wave_.journal();
  for (size_t i = 0; i < journal.lanesInUse.size(); ++i) {
    const LaneId lane = journal.lanesInUse[i];
    for (const LaneEntry& write :
         journal.lanes[lane].entries().subspan(i < mark_.lanes.size() ? mark_.lanes[i].size : 0)) {
      footprints_.push({state_.linked.lanes[lane].column, write.row(), entry, kNone});
    }
  }
  for (auto i = static_cast<uint32_t>(mark_.deepWrites); i < journal.deepWrites.size(); ++i) {
    footprints_.push({journal.deepWrites[i].column, rowOf(journal.deepWrites[i].object), entry, i});
  }
  state_.immediates.forEachAssigned(assignments, [&](ColumnId column, Ref object) {
    footprints_.push({column, rowOf(object), entry, kNone});
  });
}

bool OrderRunner::rejectCulprit(const CommitFailure& failure) {
  if (failure.fault.outOfMemory) return false;
  // Whoever wrote to the very part that failed, before whoever wrote to another part of the same attribute.
  const Footprint* culprit = nullptr;
  for (const Footprint& footprint : footprints_) {
    if (footprint.column != failure.column || footprint.row != rowOf(failure.object)) continue;
    culprit = &footprint;
    if (footprint.deepWrite != kNone && footprint.deepWrite == failure.deepWrite) break;
  }
  if (culprit == nullptr) return false;
  reject(entries_[culprit->entry], failure);

  // Each rejection costs a run of the whole wave, so one player must not be able to ask for ten thousand.
  constexpr ptrdiff_t kMostRejectedSingly = 100;
  const Ref player = entries_[culprit->entry].player;
  const auto wasRejected = [&](const Entry& entry) { return entry.player == player && entry.rejectedByCommit; };
  if (std::ranges::count_if(entries_, wasRejected) <= kMostRejectedSingly) return true;
  for (const Footprint& footprint : footprints_) {
    Entry& entry = entries_[footprint.entry];
    if (footprint.column == failure.column && entry.player == player) reject(entry, failure);
  }
  return true;
}

void OrderRunner::reject(Entry& entry, const CommitFailure& failure) {
  entry.rejectedByCommit = true;
  entry.order->verdict = Verdict::Failed;
  entry.order->subject = kNull;
  entry.order->error = failure.fault.diagnostic();
}

void OrderRunner::undoWave() {
  wave_.clearJournals();
  state_.immediates.undoWave();
  if (Observer* observer = state_.options.observer) observer->waveUndone();
}

}  // namespace pbml::vm
