#include "vm/rules/agenda.hpp"

#include <algorithm>
#include <span>

namespace pbml::vm {

void Agenda::ByClass::add(ClassId type, Ref object) {
  if (objects_[type].empty()) classes_.push_back(type);
  objects_[type].push(object);
}

template <typename Visit>
void Agenda::ByClass::drain(Visit visit) {
  std::sort(classes_.begin(), classes_.end());
  for (const ClassId type : classes_) {
    visit(type, sortedAndUnique(objects_[type]));
    objects_[type].clear();
  }
  classes_.clear();
}

void Agenda::takeExits(Calls& calls) {
  World& world = state_.world;
  leaving_.drain([&](ClassId type, std::span<const Ref> objects) {
    const ClassPlan& plan = state_.linked.classes[type];
    const auto hasLeft = [&](const ScopePlan& scope, Ref object) {
      if (scope.column == kNone) return !world.isLive(object);
      return world.at(scope.announced, object) != 0 && (world.at(scope.column, object) == 0 || !world.isLive(object));
    };
    for (const Block& block : plan.exits) {
      for (const Ref object : objects) {
        if (hasLeft(plan.scope(block.state), object)) calls.push({&state_.linked.routines[block.function], object});
      }
    }
    for (const ScopePlan& scope : std::span(plan.scopes).subspan(1)) {
      for (const Ref object : objects) {
        if (hasLeft(scope, object)) world.at(scope.announced, object) = 0;
      }
    }
  });
}

bool Agenda::hasEntered(const ScopePlan& scope, Ref object) const {
  const World& world = state_.world;
  if (scope.column == kNone) return world.stageOf(object) == Stage::Arriving;
  return world.isLive(object) && world.at(scope.column, object) != 0 && world.at(scope.announced, object) == 0;
}

bool Agenda::announce(const ClassPlan& plan, Ref object) {
  const bool arrives = hasEntered(plan.scope(kNone), object);
  for (const ScopePlan& scope : std::span(plan.scopes).subspan(1)) {
    if (hasEntered(scope, object)) state_.world.at(scope.announced, object) = 1;
    if (arrives && scope.condition != kNone) state_.triggers.evaluateFor(scope.condition, object);
  }
  if (arrives) state_.world.setStage(object, Stage::Live);
  return arrives;
}

bool Agenda::takeEnters(Calls& calls) {
  bool anyArrived = false;
  entering_.drain([&](ClassId type, std::span<const Ref> objects) {
    const ClassPlan& plan = state_.linked.classes[type];
    for (const Block& block : plan.enters) {
      for (const Ref object : objects) {
        if (hasEntered(plan.scope(block.state), object)) calls.push({&state_.linked.routines[block.function], object});
      }
    }
    for (const Ref object : objects) anyArrived = announce(plan, object) || anyArrived;
  });
  return anyArrived;
}

}  // namespace pbml::vm
