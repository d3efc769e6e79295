#include "vm/rules/states.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include <span>
#include "vm/coverage.hpp"
#include "vm/value/list.hpp"

namespace pbml::vm {

void States::applyWrites(std::span<const Change> changes) {
  writes_.clear();
  for (const Change& change : changes) {
    if (state_.linked.columns[change.column].state != kNone) writes_.push(change);
  }
  const auto byObject = [](const Change& a, const Change& b) { return a.object < b.object; };
  if (!std::is_sorted(writes_.begin(), writes_.end(), byObject))
    std::stable_sort(writes_.begin(), writes_.end(), byObject);
  for (const Change* first = writes_.begin(); first != writes_.end();) {
    const Change* last = first;
    while (last != writes_.end() && last->object == first->object) ++last;
    applyWritesTo(first->object, {first, last});
    first = last;
  }
}

void States::applyWritesTo(Ref object, std::span<const Change> writes) {
  World& world = state_.world;
  const std::vector<State>& states = world.declarationOf(object).states;
  const ClassPlan& plan = state_.linked.classes[world.classOf(object)];
  const auto active = [&](StateId state) -> Slot& { return world.at(plan.scope(state).column, object); };

  wasActive_.resize(states.size());
  written_.assign(states.size(), 0);
  for (StateId state = 0; state < states.size(); ++state) wasActive_[state] = static_cast<uint8_t>(active(state));
  for (const Change& write : writes) {
    const StateId state = state_.linked.columns[write.column].state;
    wasActive_[state] = static_cast<uint8_t>(write.old);
    written_[state] = 1;
    // A behavior's plain state can be derived in one of its classes.
    if (states[state].condition != kNone) active(state) = write.old;
  }
  for (StateId state = 0; state < states.size(); ++state) {
    const StateId outer = states[state].outer;
    if (outer == kNone) continue;
    if (active(outer) == 0) {
      active(state) = 0;
    } else if (wasActive_[outer] == 0 && written_[state] == 0) {
      active(state) = static_cast<Slot>(states[state].initial);
    }
  }
  for (StateId state = 0; state < states.size(); ++state) {
    if (active(state) != wasActive_[state]) noteFlip(object, state, active(state) != 0);
  }
}

void States::noteFlip(Ref object, StateId state, bool active) {
  const ClassPlan& plan = state_.linked.classes[state_.world.classOf(object)];
  const ScopePlan& scope = plan.scope(state);
  state_.triggers.noteChange(scope.column, object);
  if (!state_.world.isLive(object)) return;
  if (Observer* observer = state_.options.observer) observer->stateChanged(object, state, active);
  if (!active) {
    scopes_.close(object, state);
    if (state_.world.at(scope.announced, object) != 0) agenda_.mayExit(object);
    return;
  }
  if (Coverage* coverage = state_.options.coverage) coverage->states[state_.world.classOf(object)][state] = 1;
  scopes_.open(object, state);
  agenda_.mayEnter(object);
  for (const StateId inner : scope.inner) {
    if (plan.scope(inner).condition != kNone) state_.triggers.evaluateFor(plan.scope(inner).condition, object);
  }
}

void States::flip(Ref object, StateId state, bool active) {
  const ScopePlan& scope = state_.linked.classes[state_.world.classOf(object)].scope(state);
  if (std::exchange(state_.world.at(scope.column, object), static_cast<Slot>(active)) == static_cast<Slot>(active))
    return;
  noteFlip(object, state, active);
  for (const StateId inner : scope.inner) {
    flip(object, inner, active && state_.world.declarationOf(object).states[inner].initial);
  }
}

void States::readClocks() {
  const Progress& progress = state_.progress;
  const Ref world = state_.linked.layout.worldRef();
  const std::array<Slot, kClocks> readings{
      progress.turn,
      progress.step == kNone ? kNone : state_.program.steps[progress.step].phase,
      progress.step,
      progress.round,
      sizeOf(state_.players.slot()) + (static_cast<Slot>(progress.removed.size()) << 32),
      progress.activePlayer,
      progress.priorityHolder};
  const bool doubts = std::exchange(state_.doubtsConditions, false);
  for (size_t clock = 0; clock < kClocks; ++clock) {
    const ColumnId column = state_.linked.clocks[clock];
    if (std::exchange(state_.world.at(column, world), readings[clock]) != readings[clock] || doubts)
      state_.triggers.noteChange(column, world);
  }
  for (uint32_t condition = 0; doubts && condition < state_.linked.firstExpansion; ++condition)
    state_.triggers.evaluateForAll(condition);
}

void States::evaluate(Machine& machine, uint32_t condition, std::span<const Ref> objects) {
  const World& world = state_.world;
  const ConditionPlan& plan = state_.linked.conditions[condition];
  const State& state = state_.program.classes[plan.type].states[plan.state];
  for (const Ref object : objects) {
    if (world.stageOf(object) != Stage::Live || !world.inState(object, state.outer)) continue;
    try {
      const bool holds = machine.evaluate(*plan.routine, {&object, 1}) != 0;
      if (holds != (world.stored(object, state.field) != 0)) flips_.push({object, condition, holds});
    } catch (Fault& fault) {
      fault.diagnostic().notes.push_back({{}, "for " + world.describe(object)});
      throw;
    }
  }
}

void States::followConditions(Machine& machine) {
  // Enough passes to show a loop, if there is one.
  constexpr int64_t kPassesShown = 16;
  const Linked& linked = state_.linked;
  if (linked.firstExpansion == 0) return;
  if (!state_.isImagining) readClocks();
  Buffer<Flip> latest;
  for (int64_t pass = 0; state_.triggers.anyBelow(linked.firstExpansion); ++pass) {
    flips_.clear();
    state_.triggers.drain(0, linked.firstExpansion, [&](uint32_t condition, Triggers::Due& due) {
      const ConditionPlan& plan = linked.conditions[condition];
      // Such a condition keeps the value that the turn left it, and is due again when the next turn begins.
      if (plan.readsPlaceInTurn && state_.isReconciling && state_.progress.step == kNone) return;
      const StateId outer = state_.program.classes[plan.type].states[plan.state].outer;
      evaluate(machine, condition, referrers_[condition].resolve(state_.world, plan, outer, due));
    });
    if (pass > state_.options.limits.waves - kPassesShown) latest.append(flips_.from(0));
    if (pass == state_.options.limits.waves && !flips_.empty()) throw neverSettles(latest.from(0));
    for (const Flip& change : flips_) {
      const StateId state = linked.conditions[change.condition].state;
      const StateId outer = state_.world.declarationOf(change.object).states[state].outer;
      if (state_.world.inState(change.object, outer)) flip(change.object, state, change.active);
    }
  }
}

Fault States::neverSettles(std::span<const Flip> latest) const {
  constexpr size_t kMostShown = 8;
  Diagnostic diagnostic{
      Code::EndlessSettling,
      {},
      fmt::format("derived states are still changing after {} passes", state_.options.limits.waves),
      {},
      Fix{"make sure that no condition is turned off by the state that it turns on, or raise --max-waves"}};
  std::set<std::pair<uint32_t, Ref>> shown;
  for (const Flip& change : latest) {
    if (shown.size() == kMostShown) break;
    if (!shown.emplace(change.condition, change.object).second) continue;
    const ConditionPlan& plan = state_.linked.conditions[change.condition];
    const Field& field =
        state_.program.classes[plan.type].fields[state_.program.classes[plan.type].states[plan.state].field];
    if (!diagnostic.span.valid()) diagnostic.span = field.span;
    diagnostic.notes.push_back(
        {field.span, fmt::format("`{}` of {} keeps changing", field.name, state_.world.describe(change.object))});
  }
  return Fault(std::move(diagnostic));
}

}  // namespace pbml::vm
