#include "vm/schedule/settler.hpp"

#include <fmt/format.h>

#include <set>

#include <span>
#include "vm/rules/requests.hpp"
#include "vm/schedule/stopwatch.hpp"

namespace pbml::vm {

Settler::Settler(GameState& state, Threads& threads, Votes& votes, Wave& wave, Profile* profile)
    : NotCopied(state, wave, profile),
      merge_(state, threads),
      queue_(state),
      listeners_(state),
      replacements_(state, queue_, listeners_),
      expansions_(state),
      scopes_(state, votes, listeners_),
      agenda_(state),
      states_(state, scopes_, agenda_),
      families_(state),
      lifetimes_(state, scopes_, agenda_, families_, listeners_, votes) {}

std::optional<CommitFailure> Settler::tryCommit(bool undoable) {
  const Stopwatch stopwatch(profile_, state_.progress.step, nullptr, 1);
  std::optional<CommitFailure> failure = merge_.run(wave_.journals(), undoable);
  if (!failure) applyMerged();
  return failure;
}

void Settler::commit() {
  if (std::optional<CommitFailure> failure = tryCommit(false)) throw Fault(std::move(failure->fault));
}

void Settler::applyMerged() {
  const Journals journals = wave_.journals();
  const std::span<const Change> changes = merge_.changes();
  wave_.flushOutput();
  lifetimes_.noteWrites(journals);
  state_.immediates.commit(state_.triggers);
  state_.effects.beginMoment();

  families_.applyWrites(changes, journals);
  states_.applyWrites(changes);
  for (const Change& change : changes) {
    if (state_.linked.columns[change.column].state != kNone) continue;
    state_.triggers.noteChange(change.column, change.object);
    state_.effects.aimChanged(change.column, change.object);
  }
  lifetimes_.applyDeaths(journals, wave_.machine());
  for (const Ref object : families_.moved) {
    if (state_.world.isLive(object)) scopes_.moved(object);
  }
  lifetimes_.applyBirths();
  applyRequests(state_, journals);
  queue_.enqueue(journals);
  std::vector<std::pair<Ref, Ref>> shown;
  if (state_.witness != nullptr) shown = objectsShown(journals);
  wave_.clearJournals();

  states_.followConditions(wave_.machine());
  expansions_.refresh(wave_.machine());
  listeners_.survivors().commitEnds();
  for (const auto& [player, object] : shown) state_.witness->show(player, object);
  state_.world.dropRetired();
  if (Observer* observer = state_.options.observer) observer->committed();
  ++state_.progress.wave;
}

// Whoever has just ended hears what this wave of exits emits, and nothing later.
void Settler::takeExits() {
  Survivors& survivors = listeners_.survivors();
  agenda_.takeExits(calls_);
  if (survivors.empty()) return;
  survivors.closeHorizons(queue_.size());
  survivors.awaitExits();
  if (calls_.empty()) survivors.closeHorizons(queue_.size());
}

void Settler::deliverEvents() {
  queue_.forEachWaiting([&](EventQueue::Index index) {
    listeners_.addCalls(queue_[index], queue_.arguments(queue_[index]).data(), calls_);
  });
  queue_.clear();
  replacements_.forgetQueue();
  listeners_.survivors().clear();
}

void Settler::finishSettling() {
  // Enough waves to show a loop, if there is one.
  constexpr int64_t kWavesShown = 16;
  const int64_t limit = state_.options.limits.waves;
  Calls latest;
  for (int64_t waves = 0;; commit()) {
    calls_.clear();
    takeExits();
    const bool objectsArrived = calls_.empty() && agenda_.takeEnters(calls_);
    if (calls_.empty() && objectsArrived) continue;
    if (calls_.empty() && state_.linked.hasReplacers) replacements_.choose(wave_.machine(), calls_);
    if (calls_.empty()) deliverEvents();
    if (calls_.empty()) {
      if (lifetimes_.sweep()) continue;
      return replacements_.settlingEnds();
    }
    // Replacements have limits of their own.
    if (calls_[0].origin == nullptr && ++waves > limit - kWavesShown) latest.append(calls_.from(0));
    if (waves > limit) throw neverSettles(latest);
    wave_.begin();
    wave_.runCalls(calls_);
    wave_.end();
  }
}

void Settler::settle() {
  commit();
  finishSettling();
}

void Settler::runAsWave(const Routine& block, Ref object) {
  calls_.clear();
  calls_.push({&block, object});
  wave_.begin();
  wave_.runCalls(calls_);
  wave_.end();
}

void Settler::runBlock(const Routine& block, Ref object) {
  runAsWave(block, object);
  settle();
}

void Settler::runUnnoticed(const Routine& block, Ref object) {
  runAsWave(block, object);
  state_.isImagining = true;
  for (bool isAtRest = false; !isAtRest;) {
    commit();
    calls_.clear();
    takeExits();
    isAtRest = calls_.empty();
    calls_.clear();
    isAtRest = !agenda_.takeEnters(calls_) && isAtRest && calls_.empty();
    calls_.clear();
    deliverEvents();
    isAtRest = isAtRest && !lifetimes_.sweep();
  }
  calls_.clear();
  state_.isImagining = false;
}

void Settler::resume() {
  families_.rebuild();
  lifetimes_.resume();
  listeners_.survivors().commitEnds();
}

Fault Settler::neverSettles(const Calls& latest) const {
  constexpr size_t kMostShown = 8;
  Diagnostic diagnostic{
      Code::EndlessSettling,
      latest[0].routine->source->span,
      fmt::format("events and states are still setting each other off after {} waves", state_.options.limits.waves),
      {},
      Fix{"break the loop with a condition, or raise --max-waves"}};
  std::set<const Routine*> shown;
  for (const Call& call : latest) {
    if (shown.size() == kMostShown) break;
    if (!shown.insert(call.routine).second) continue;
    const Function& function = *call.routine->source;
    const std::string heard =
        call.event == kNone ? "" : fmt::format(", on hearing `{}`", state_.program.events[call.event].name);
    diagnostic.notes.push_back({function.span, fmt::format("`{}` keeps running for {}{}", function.name,
                                                           state_.world.describe(call.self), heard)});
  }
  return Fault(std::move(diagnostic));
}

}  // namespace pbml::vm
