#include "vm/schedule/order_runner.hpp"

#include <algorithm>

#include <cmath>
#include <iterator>
#include "vm/coverage.hpp"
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

Verdict obstacleTo(const World& world, Ref player, Ref subject, const Command& command) {
  if (!world.isLive(subject)) return Verdict::SubjectGone;
  if (!command.isQuestion() && world.ownerOf(subject) != player) return Verdict::NotOwned;
  return world.inState(subject, command.state) ? Verdict::Waiting : Verdict::WrongState;
}

void OrderRunner::beginWave(StepId step) {
  keeping_.reset();
  step_ = step;
  entries_.clear();
  admitted_.clear();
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

void OrderRunner::beginRehearsal(StepId step, Ref player) {
  beginWave(step);
  footprints_.clear();
  budgets_.assign(rowOf(player) + 1, StepBudget(state_.options.limits.steps));
  beginActor(senders_.emplace_back(Sender{player, 0, 0, budgets_.back()}));
}

void OrderRunner::rehearse(Order& order, Keeping keeping) {
  PBML_ASSERT(senders_.size() == 1, "A rehearsal has begun.");
  keeping_ = keeping;
  entries_.push_back({&order, senders_.front().player, Verdict::Waiting});
  runEntry(static_cast<uint32_t>(entries_.size() - 1));
  if (keeping == Keeping::Nothing) entries_.pop_back();
  senders_.front().endEntry = entries_.size();
  // If the commit fails, those that are kept run again.
  keeping_ = Keeping::Writes;
}

void OrderRunner::beginActor(Sender& sender) {
  Machine& machine = wave_.machine();
  machine.nameActors("orders");
  machine.beginActor(sender.player, Ballot::NotAllowed);
  sender.budget = budgets_[rowOf(sender.player)];
  runningBudget_ = &sender.budget;
}

void OrderRunner::runPlayer(Sender& sender) {
  beginActor(sender);
  for (auto entry = static_cast<uint32_t>(sender.firstEntry); entry < sender.endEntry; ++entry) {
    if (!entries_[entry].rejectedByCommit) runEntry(entry);
  }
  wave_.noteWork(sender.budget.spent() - budgets_[rowOf(sender.player)].spent());
}

void OrderRunner::runEntry(uint32_t entry) {
  Machine& machine = wave_.machine();
  Order& order = *entries_[entry].order;
  order.verdict = entries_[entry].verdictBefore;
  order.subject = kNull;
  machine.order = &order;
  machine.orderLine = order.line;
  machine.origin = order.origin;
  runOrder(entry);
  machine.order = nullptr;
  machine.orderLine = 0;
  machine.origin = nullptr;
}

void OrderRunner::runOrder(uint32_t entry) {
  const Order& order = *entries_[entry].order;
  const auto isDue = [&](const Reading& reading) { return reading.command->step == step_; };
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
  const std::vector<Value>& arguments = reading.command->restricted ? admission_.arguments() : reading.arguments;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const TypeId type = reading.command->parameters[i].type;
    frame[i + 1] = arguments[i].slot();
    if (!state_.linked.referents[type].empty()) Scrubber(state_.linked, state_.world).scrub(type, frame[i + 1]);
  }
}

bool OrderRunner::admit(Order& order, Ref player, const Reading& reading, Ref subject) {
  if (!reading.command->restricted) return true;
  std::optional<std::string> objection;
  std::optional<Fault> fault =
      wave_.machine().tryWithCalls(*runningBudget_, [&] { objection = admission_.judge(player, subject, reading); });
  if (fault) noteFault(order, subject, std::move(*fault));
  if (objection && offerVerdict(order, Verdict::Refused)) order.reason = *objection;
  return !fault && !objection;
}

bool OrderRunner::runBody(Order& order, const Reading& reading, Ref subject) {
  const Command& command = *reading.command;
  if (keeping_ && !command.preview && !(keeping_ == Keeping::Writes && command.foreseeable)) return true;
  Machine& machine = wave_.machine();
  loadArguments(reading, subject);
  if (machine.run(state_.linked.routines[command.function], *runningBudget_)) return true;
  if (std::optional<std::string> refusal = machine.takeRefusal()) {
    if (offerVerdict(order, Verdict::Refused)) order.reason = std::move(*refusal);
  } else {
    noteFault(order, subject, machine.takeFault());
  }
  return false;
}

bool OrderRunner::tryOrder(uint32_t entry, const Reading& reading, Ref subject) {
  Order& order = *entries_[entry].order;
  const Ref player = entries_[entry].player;
  if (const Verdict obstacle = obstacleTo(state_.world, player, subject, *reading.command);
      obstacle != Verdict::Waiting) {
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
  const bool accepted = admit(order, player, reading, subject) && runBody(order, reading, subject);
  if (accepted) {
    offerVerdict(order, Verdict::Accepted);
    order.subject = subject;
  }
  if (accepted && keeping_ != Keeping::Nothing) {
    if (Coverage* coverage = state_.options.coverage) coverage->functions[routine.id] = 1;
    if (reading.command->restricted) std::ranges::move(admission_.arguments(), std::back_inserter(admitted_));
    noteFootprints(entry, assignments);
    state_.immediates.keepOrder();
    return true;
  }
  machine.undoOrder();
  state_.immediates.undoOrder(assignments);
  wave_.journal().truncate(mark_);
  if (observer != nullptr) observer->actorUndone();
  return accepted;
}

void OrderRunner::noteFault(Order& order, Ref subject, Fault fault) const {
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
  // An amount that dwarfs the last one has left no room for a harmless order.
  constexpr double kDwarfs = 10;
  const Footprint* largest = &suspects.back();
  for (size_t left = suspects.size(); left > 0; --left) {
    const Footprint& suspect = suspects[left - 1];
    if (senderFailsAlone(senderOf(suspect), failsAlone)) return suspect;
    if (suspect.amount > largest->amount) largest = &suspect;
  }
  return largest->amount > kDwarfs * suspects.back().amount ? *largest : suspects.back();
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
