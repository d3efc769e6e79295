#include "vm/rules/events.hpp"

#include <algorithm>

namespace pbml::vm {

Events::~Events() { std::for_each(cells_.begin(), cells_.end(), drop); }

void Events::enqueue(const Journal& journal) {
  if (queue_.empty()) arguments_.clear();
  for (Emission emission : journal.emissions) {
    const Slot* argument =
        journal.operands.begin() + std::exchange(emission.arguments, static_cast<uint32_t>(arguments_.size()));
    queue_.push(emission);
    for (const TypeId type : state_.program.events[emission.event].parameters) {
      if (state_.program.types[type].onHeap()) cells_.push(freeze(*argument));
      arguments_.push(*argument++);
    }
  }
}

std::span<const Ref> Events::tidy(Membership& listed, const ListenerPlan& listener, RangeKind kind, Ref anchor) const {
  const World& world = state_.world;
  listed.noteDeparture();
  return listed.list([&](Ref object) {
    if (!hears(listener, object)) return false;
    if (kind == RangeKind::Player) return world.ownerOf(object) == anchor;
    while (object != kNull && object != anchor) object = world.parentOf(object);
    return object == anchor;
  });
}

std::span<const Ref> Events::reached(const ListenerPlan& listener, const Emission& emission) {
  if (emission.range->kind == RangeKind::World) return state_.world.members(listener.type, listener.state);
  for (const auto& [range, index] : listener.directories) {
    if (range != *emission.range) continue;
    const auto found = directories_[index].find(emission.anchor);
    if (found != directories_[index].end()) return tidy(found->second, listener, range.kind, emission.anchor);
  }
  return {};
}

void Events::deliver(Calls& calls) {
  for (const Emission& emission : queue_) {
    const std::vector<const ListenerPlan*>& listeners = state_.linked.listenersByEvent[emission.event];
    const auto call = [&](const ListenerPlan& listener, Ref object) {
      calls.push({listener.routine, object, arguments_.begin() + emission.arguments, emission.event});
    };
    if (emission.range->kind == RangeKind::To || emission.range->kind == RangeKind::Local) {
      const ClassId type = state_.world.classOf(emission.anchor);
      auto listener = std::partition_point(listeners.begin(), listeners.end(),
                                           [&](const ListenerPlan* plan) { return plan->type < type; });
      for (; listener != listeners.end() && (*listener)->type == type; ++listener) {
        if (hears(**listener, emission.anchor)) call(**listener, emission.anchor);
      }
      continue;
    }
    for (const ListenerPlan* listener : listeners) {
      for (const Ref object : reached(*listener, emission)) call(*listener, object);
    }
  }
  queue_.clear();
  while (!cells_.empty()) state_.world.retire(cells_.pop());
}

void Events::enrol(const ListenerPlan& listener, Ref object) {
  const World& world = state_.world;
  for (const auto& [range, index] : listener.directories) {
    const bool byOwner = range.kind == RangeKind::Player;
    Ref anchor = byOwner ? world.ownerOf(object) : world.enclosing(object, range.type);
    for (; anchor != kNull; anchor = byOwner ? kNull : world.enclosing(world.parentOf(anchor), range.type)) {
      Membership& listed = directories_[index][anchor];
      listed.join(object);
      if (listed.overgrown()) tidy(listed, listener, range.kind, anchor);
    }
  }
}

void Events::anchorGoes(Ref anchor) {
  for (Directory& directory : directories_) directory.erase(anchor);
}

}  // namespace pbml::vm
