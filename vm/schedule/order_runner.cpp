#include "vm/schedule/order_runner.hpp"

#include <algorithm>

#include <cmath>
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

double amountOf(const WriteSite& site, Slot value) {
  if (site.kind != WriteKind::IncBy && site.kind != WriteKind::DecBy) return 0;
  return std::abs(site.valueType == kFloatType ? asFloat(value) : static_cast<double>(value));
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
  senders_.clear();
  wastedSteps_ = 0;
}

void OrderRunner::add(Ref player, std::span<Order* const> orders) {
  if (orders.empty()) return;
  if (budgets_.size() <= rowOf(player)) budgets_.resize(rowOf(player) + 1, StepBudget(state_.options.limits.steps));
  senders_.push_back({player, entries_.size(), entries_.size() + orders.size(), budgets_[rowOf(player)]});
  for (Order* order : orders) entries_.push_back({order, player, order->verdict});
}

void OrderRunner::run() {
  footprints_.clear();
  for (Sender& sender : senders_) wave_.runAlone([this, &sender] { runPlayer(sender); });
}

void OrderRunner::chargePlayers() {
  for (const Sender& sender : senders_) budgets_[rowOf(sender.player)] = sender.budget;
}

void OrderRunner::runPlayer(Sender& sender) {
  Machine& machine = wave_.machine();
  machine.nameActors("orders");
  machine.beginActor(sender.player, Ballot::NotAllowed);
  sender.budget = budgets_[rowOf(sender.player)];
  runningBudget_ = &sender.budget;
  for (auto entry = static_cast<uint32_t>(sender.firstEntry); entry < sender.endEntry; ++entry) {
    if (entries_[entry].rejectedByCommit) continue;
    Order& order = *entries_[entry].order;
    order.verdict = entries_[entry].verdictBefore;
    order.subject = kNull;
    machine.order = &order;
    machine.orderLine = order.line;
    runOrder(entry);
  }
  wave_.noteWork(sender.budget.spent() - budgets_[rowOf(sender.player)].spent());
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
  if (machine.run(routine, *runningBudget_)) {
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
  Machine& machine = wave_.machine();
  if (std::optional<std::string> refusal = machine.takeRefusal()) {
    if (offerVerdict(order, Verdict::Refused)) order.reason = std::move(*refusal);
    return;
  }
  Fault fault = machine.takeFault();
  fault.diagnostic().notes.push_back({{}, "for " + state_.world.describe(subject)});
  if (fault.outOfMemory) throw Fault(std::move(fault));
  if (offerVerdict(order, Verdict::Failed)) order.error = std::move(fault.diagnostic());
}

void OrderRunner::noteFootprints(uint32_t entry, Immediates::Mark assignments) {
  const Journal& journal = wave_.journal();
  for (size_t i = 0; i < journal.lanesInUse.size(); ++i) {
    const LaneId lane = journal.lanesInUse[i];
    const LanePlan& plan = state_.linked.lanes[lane];
    for (const LaneEntry& write :
         journal.lanes[lane].entries().subspan(i < mark_.lanes.size() ? mark_.lanes[i].size : 0)) {
      footprints_.push(
          {plan.column, write.row(), entry, kNone, amountOf(state_.linked.sites[write.site], write.value)});
    }
  }
  for (auto i = static_cast<uint32_t>(mark_.deepWrites); i < journal.deepWrites.size(); ++i) {
    const DeepWrite& write = journal.deepWrites[i];
    footprints_.push({write.column, rowOf(write.object), entry, i, amountOf(*write.site, write.value)});
  }
  state_.immediates.forEachAssigned(assignments, [&](ColumnId column, Ref object) {
    footprints_.push({column, rowOf(object), entry, kNone, 0});
  });
}

OrderRunner::Sender& OrderRunner::senderOf(const Footprint& footprint) {
  return *std::ranges::upper_bound(senders_, size_t{footprint.entry}, {}, &Sender::endEntry);
}

bool OrderRunner::senderFailsAlone(Sender& sender, const std::function<bool()>& failsAlone) {
  if (sender.failsAlone) return *sender.failsAlone;
  wave_.begin();
  runPlayer(sender);
  wave_.end();
  sender.failsAlone = failsAlone();
  undoWave();
  return *sender.failsAlone;
}

// The suspects are in canonical order. The last is chosen, unless that could blame one player for another's excess.
const OrderRunner::Footprint& OrderRunner::chooseCulprit(std::span<const Footprint> suspects,
                                                         const std::function<bool()>& failsAlone) {
  if (&senderOf(suspects.front()) == &senderOf(suspects.back())) return suspects.back();
  const Footprint* largest = &suspects.back();
  for (auto suspect = suspects.rbegin(); suspect != suspects.rend(); ++suspect) {
    if (senderFailsAlone(senderOf(*suspect), failsAlone)) return *suspect;
    if (suspect->amount > largest->amount) largest = &*suspect;
  }
  return *largest;
}

std::vector<OrderRunner::Footprint> OrderRunner::suspectsOf(const CommitFailure& failure) const {
  std::vector<Footprint> suspects;
  if (failure.fault.outOfMemory) return suspects;
  for (const Footprint& footprint : footprints_) {
    if (footprint.column != failure.column || footprint.row != rowOf(failure.object)) continue;
    suspects.push_back(footprint);
    // Whoever wrote to the very part that failed comes before whoever wrote to another part of the same attribute.
    if (footprint.deepWrite != kNone && footprint.deepWrite == failure.deepWrite) break;
  }
  return suspects;
}

void OrderRunner::rejectCulprit(const CommitFailure& failure, const std::function<bool()>& failsAlone) {
  const std::vector<Footprint> suspects = suspectsOf(failure);
  PBML_ASSERT(!suspects.empty(), "Only a commit that an order wrote to is mended by rejecting one.");
  // Running a player alone leaves footprints of its own.
  const Buffer<Footprint> footprints = footprints_;
  const Footprint& culprit = chooseCulprit(suspects, failsAlone);
  Sender& sender = senderOf(culprit);
  reject(entries_[culprit.entry], failure);

  // Each rejection costs a run of the whole wave, so one player must not be able to ask for many.
  constexpr int64_t kMostRejectedSingly = 100;
  if (++sender.rejections <= kMostRejectedSingly && wastedSteps_ < state_.options.limits.steps) return;
  for (const Footprint& footprint : footprints) {
    if (footprint.column == failure.column && &senderOf(footprint) == &sender)
      reject(entries_[footprint.entry], failure);
  }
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
