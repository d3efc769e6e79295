#include "vm/rules/lifetimes.hpp"

#include <algorithm>
#include <span>
#include "vm/coverage.hpp"
#include "vm/rules/surviving_items.hpp"

namespace pbml::vm {

namespace {

std::set<Ref> withDescendants(const World& world, std::span<const Ref> roots) {
  std::set<Ref> found;
  for (std::vector<Ref> waiting(roots.begin(), roots.end()); !waiting.empty();) {
    const Ref object = waiting.back();
    waiting.pop_back();
    if (!world.isLive(object) || !found.insert(object).second) continue;
    const std::span<const Ref> children = world.childrenOf(object);
    waiting.insert(waiting.end(), children.begin(), children.end());
  }
  return found;
}

}  // namespace

void Lifetimes::noteClassChanged(ClassId type) {
  if (std::exchange(latestClassChanged_, type) != type) state_.objectLists.noteChange(type);
}

void Lifetimes::applyDeaths(Journals journals, Machine& machine) {
  latestClassChanged_ = kNone;
  if (!state_.linked.effectsWithSurvivingItems.empty() || state_.witness != nullptr) {
    std::vector<Ref> roots(families_.orphans.begin(), families_.orphans.end());
    for (const Journal* journal : journals)
      roots.insert(roots.end(), journal->destroyed.begin(), journal->destroyed.end());
    const std::set<Ref> doomed = withDescendants(state_.world, roots);
    fixSurvivingItems(state_, machine, doomed);
    for (const Ref object : doomed) {
      if (state_.witness != nullptr) state_.witness->aboutToDie(object);
    }
  }
  for (const Journal* journal : journals) {
    for (const Ref object : journal->destroyed) destroyFamily(object);
  }
  for (const Ref orphan : families_.orphans) destroyFamily(orphan);
  families_.tidy();
}

void Lifetimes::destroyFamily(Ref root) {
  World& world = state_.world;
  for (doomed_.push(root); !doomed_.empty();) {
    const Ref object = doomed_.pop();
    const Stage stage = world.stageOf(object);
    if (stage == Stage::Dying || stage == Stage::Vacant) continue;
    if (stage != Stage::New) state_.effects.leaveSurvivors(object);
    world.setStage(object, Stage::Dying);
    dead_.push(object);
    doomed_.append(world.childrenOf(object));
    families_.remove(object);
    if (stage == Stage::New) continue;

    const ClassId type = world.classOf(object);
    scopes_.forEachActive(object, [&](StateId state) { scopes_.close(object, state); });
    votes_.forgetObject(object);
    noteClassChanged(type);
    state_.triggers.noteChange(world.layout()[type].self, object);
    if (stage == Stage::Live && !state_.linked.classes[type].exits.empty()) agenda_.mayExit(object);
  }
}

void Lifetimes::applyBirths() {
  World& world = state_.world;
  for (const Ref object : state_.immediates.born) {
    if (world.stageOf(object) != Stage::New) continue;
    const ClassId type = world.classOf(object);
    world.setStage(object, Stage::Arriving);
    scopes_.forEachActive(object, [&](StateId state) {
      if (Observer* observer = state_.options.observer; observer != nullptr && state != kNone)
        observer->stateChanged(object, state, true);
      if (Coverage* coverage = state_.options.coverage; coverage != nullptr && state != kNone)
        coverage->states[type][state] = 1;
      scopes_.open(object, state);
    });
    noteClassChanged(type);
    state_.triggers.noteChange(world.layout()[type].self, object);
    agenda_.mayEnter(object);
  }
  state_.immediates.born.clear();
}

bool Lifetimes::scrubColumn(Scrubber& scrubber, ColumnId column) {
  World& world = state_.world;
  const ColumnInfo& info = world.layout().columns()[column];
  Slot* const values = world.columns()[column];
  bool changed = false;
  const std::optional<std::vector<uint32_t>> suspects = holders_.rowsHolding(state_, column, dead_.from(0));
  const size_t count = suspects ? suspects->size() : world.rowCount(info.owner);
  for (uint32_t place = 0; place < count; ++place) {
    const uint32_t row = suspects ? (*suspects)[place] : place;
    Slot value = values[row];
    if (info.onHeap ? !scrubber.scrub(info.type, value) : !scrubber.isGone(value)) continue;
    const Slot old = std::exchange(values[row], info.onHeap ? freeze(value) : kNull);
    if (info.onHeap) world.retire(old);
    const Ref object = world.objectAt(info.owner, row);
    if (!world.isLive(object)) continue;
    state_.triggers.noteChange(column, object);
    state_.effects.aimChanged(column, object);
    changed = true;
  }
  return changed;
}

/// Looking through the columns that could hold the dead is the price of reading a reference without any check.
bool Lifetimes::sweep() {
  if (dead_.empty()) return false;
  const Linked& linked = state_.linked;
  World& world = state_.world;
  std::vector<ClassId> classes;
  for (const Ref object : dead_) {
    const auto place = std::lower_bound(classes.begin(), classes.end(), world.classOf(object));
    if (place == classes.end() || *place != world.classOf(object)) classes.insert(place, world.classOf(object));
  }
  const auto hasDead = [&](ObjectTypeId wanted) {
    return std::any_of(classes.begin(), classes.end(), [&](ClassId type) { return linked.program.isA(type, wanted); });
  };

  bool changed = false;
  const auto [first, last] = std::minmax_element(dead_.begin(), dead_.end());
  Scrubber scrubber(linked, world, *first, *last);
  for (ClassId type = 0; type < linked.classes.size(); ++type) {
    if (world.rowCount(type) == 0) continue;
    for (const ColumnId column : linked.classes[type].referenceColumns) {
      const std::vector<ObjectTypeId>& referents = linked.referents[linked.layout.columns()[column].type];
      if (std::any_of(referents.begin(), referents.end(), hasDead)) changed = scrubColumn(scrubber, column) || changed;
    }
  }
  while (!dead_.empty()) {
    const Ref object = dead_.pop();
    state_.effects.anchorGoes(object);
    listeners_.anchorGoes(object);
    world.vacate(object);
  }
  dropEndedItems(state_);
  return changed;
}

void Lifetimes::resumeStates(Ref object) {
  World& world = state_.world;
  const std::vector<State>& states = world.declarationOf(object).states;
  for (StateId state = 0; state < states.size(); ++state) {
    const ScopePlan& scope = state_.linked.classes[world.classOf(object)].scope(state);
    if (!world.inState(object, states[state].outer)) world.at(scope.column, object) = 0;
    world.at(scope.announced, object) = world.at(scope.column, object);
    if (world.at(scope.column, object) != 0) scopes_.open(object, state);
  }
}

void Lifetimes::resume() {
  const Linked& linked = state_.linked;
  for (ClassId type = 0; type < linked.classes.size(); ++type) {
    const ClassPlan& plan = linked.classes[type];
    const ScopePlan& body = plan.scope(kNone);
    if (plan.scopes.size() == 1 && body.effects.empty() && (body.listeners.empty() || linked.directoryCount == 0))
      continue;
    for (const Ref object : state_.world.live(type)) {
      resumeStates(object);
      scopes_.moved(object);
    }
  }
  for (uint32_t expansion = linked.firstExpansion; expansion < linked.conditions.size(); ++expansion)
    state_.triggers.evaluateForAll(expansion);
  state_.doubtsConditions = true;
}

}  // namespace pbml::vm
