#include "host/engine/choices/rehearsal.hpp"

#include <algorithm>
#include <optional>

namespace pbml::host {

int64_t effortOfCopy(const vm::Game& game) {
  constexpr int64_t kEffortOfCell = 3;
  int64_t effort = 0;
  for (ClassId type = 0; type < game.program().classes.size(); ++type) {
    const std::vector<Field>& fields = game.program().classes[type].fields;
    const auto isCell = [&](const Field& field) { return game.program().types[field.type].onHeap(); };
    effort += std::ssize(game.world().live(type)) * (1 + kEffortOfCell * std::ranges::count_if(fields, isCell));
  }
  return effort;
}

void Rehearsal::dropCopy(std::vector<Copy>::iterator copy) {
  effort_ += copy->game->effort() - copy->effortAtFirst;
  if (!failed_) {
    spare_ = std::move(copy->game);
    spare_->trials().dropOrders();
  }
  copies_.erase(copy);
}

void Rehearsal::open(vm::Game& game, vm::Ref player) {
  game_ = &game;
  player_ = player;
  now_ = game.comingMoment();
  while (!copies_.empty()) dropCopy(copies_.end() - 1);
  effort_ = 0;
  chosen_.clear();
  hasAnswer_ = failed_ = false;
}

vm::Moment Rehearsal::momentOf(Timing timing) const {
  if (timing.kind == Timing::Kind::Answer) return now_;
  return {now_.turn, timing.step, timing.step == now_.step ? std::max<int64_t>(now_.round, 1) : 1, now_.activePlayer,
          timing.kind == Timing::Kind::Priority ? player_ : vm::kNull};
}

void Rehearsal::add(const vm::Order& order, Timing timing, const vm::Moment& moment) {
  const auto bodyRuns = [](const vm::Reading& reading) {
    return reading.command->preview || reading.command->foreseeable;
  };
  hasAnswer_ = hasAnswer_ || timing.kind == Timing::Kind::Answer;
  if (timing.kind == Timing::Kind::Answer || std::ranges::none_of(order.readings, bodyRuns)) return;
  ChosenOrder& chosen = chosen_.emplace(timing, ChosenOrder{order, moment})->second;
  for (size_t index = copies_.size(); index-- > 0;) {
    if (copies_[index].timing > timing) dropCopy(copies_.begin() + static_cast<ptrdiff_t>(index));
  }
  const auto copy = std::ranges::find(copies_, timing, &Copy::timing);
  try {
    if (copy != copies_.end() && !failed_) run(copy->game->trials(), timing, chosen);
  } catch (const vm::Fault& fault) {
    failed_ = true;
    if (fault.outOfMemory) throw;
  }
}

int64_t Rehearsal::effort() const {
  int64_t sum = effort_;
  for (const Copy& copy : copies_) sum += copy.game->effort() - copy.effortAtFirst;
  return sum;
}

Rehearsal::Copy Rehearsal::copyFor(Timing timing) {
  effort_ += effortOfCopy(*game_);
  std::unique_ptr<vm::Game> copy = std::move(spare_);
  if (!copy || &copy->image() != &game_->image()) return {timing, game_->fork()};
  copy->copyFrom(*game_);
  copy->reseed(game_->optionsForFork().seed);
  const int64_t effort = copy->effort();
  return {timing, std::move(copy), effort};
}

vm::Game& Rehearsal::gameAt(Timing timing) {
  // Each copy is as large as the game.
  constexpr size_t kMostCopies = 4;
  const bool followsOrders = !chosen_.empty() && chosen_.begin()->first <= timing;
  if (failed_ || !(followsOrders || statesMayLag(timing))) return *game_;
  const auto known = std::ranges::find(copies_, timing, &Copy::timing);
  if (known != copies_.end()) return *known->game;
  if (copies_.size() == kMostCopies) dropCopy(copies_.begin());
  vm::Game& copy = *copies_.emplace_back(copyFor(timing)).game;
  try {
    runOrdersUpTo(copy.trials(), timing);
  } catch (const vm::Fault& fault) {
    failed_ = true;
    if (fault.outOfMemory) throw;
  }
  return failed_ ? *game_ : copy;
}

// A derived state changes only at a commit, so one that depends on the turn or the step needs one to be up to date.
bool Rehearsal::statesMayLag(Timing timing) const {
  const bool followsCommit =
      timing.kind == Timing::Kind::Priority || (timing.kind == Timing::Kind::Step && timing.step > 0);
  return followsCommit && timing.step != now_.step && game_->trials().statesFollowTheClock();
}

void Rehearsal::catchUpStates(vm::Trials& trials, Timing timing) const {
  if (statesMayLag(timing))
    trials.commit(momentOf({timing.kind == Timing::Kind::Step ? timing.step - 1 : timing.step}));
}

void Rehearsal::runOrdersUpTo(vm::Trials& trials, Timing timing) {
  std::optional<Timing> reached;
  const auto reach = [&](Timing next) {
    if (reached == next) return;
    if (reached && reached->kind == Timing::Kind::Step) trials.commit(momentOf(*reached));
    catchUpStates(trials, next);
    reached = next;
  };
  for (auto& [when, chosen] : chosen_) {
    if (when > timing) break;
    reach(when);
    run(trials, when, chosen);
  }
  reach(timing);
}

void Rehearsal::run(vm::Trials& trials, Timing timing, ChosenOrder& chosen) const {
  trials.keepOrder(chosen.moment, player_, chosen.order);
  if (timing.kind == Timing::Kind::Priority) trials.commit(chosen.moment);
}

}  // namespace pbml::host
