#include "vm/rules/listeners.hpp"

namespace pbml::vm {

void Listeners::opened(const ListenerPlan& listener, Ref object) {
  if (listener.instead) ++replacerChanges_;
  // A commit makes objects live after it has destroyed others, so only a state can begin and end in the same one.
  if (listener.survives && listener.state != kNone) survivors_.noteBeginning(listener, object);
  enrol(listener, object);
}

void Listeners::closed(const ListenerPlan& listener, Ref object) {
  if (listener.instead) ++replacerChanges_;
  if (!listener.survives) return;
  survivors_.noteEnd(listener, object);
  // The same commit may have moved the object, and only active listeners are enrolled after a move.
  enrol(listener, object);
}

void Listeners::enrol(const ListenerPlan& listener, Ref object) {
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

void Listeners::anchorGoes(Ref anchor) {
  for (Directory& directory : directories_) directory.erase(anchor);
}

std::span<const Ref> Listeners::tidy(Membership& listed, const ListenerPlan& listener, RangeKind kind,
                                     Ref anchor) const {
  const World& world = state_.world;
  listed.noteDeparture();
  return listed.list([&](Ref object) {
    // Whoever hears any event hears the first in the queue.
    if (!hears(listener, object, 0)) return false;
    if (kind == RangeKind::Player) return world.ownerOf(object) == anchor;
    while (object != kNull && object != anchor) object = world.parentOf(object);
    return object == anchor;
  });
}

std::span<const Ref> Listeners::everywhere(const ListenerPlan& listener) {
  const std::span<const Ref> active = state_.world.members(listener.type, listener.state);
  const Survivors::Horizons* outlasting = listener.survives ? survivors_.of(listener) : nullptr;
  if (outlasting == nullptr) return active;
  withSurvivors_.clear();
  withSurvivors_.append(active);
  for (const auto& [object, horizon] : *outlasting) withSurvivors_.push(object);
  return sortedAndUnique(withSurvivors_);
}

std::span<const Ref> Listeners::within(const ListenerPlan& listener, const Emission& emission) {
  if (emission.range->kind == RangeKind::World) return everywhere(listener);
  for (const auto& [range, index] : listener.directories) {
    if (range != *emission.range) continue;
    const auto found = directories_[index].find(emission.anchor);
    if (found != directories_[index].end()) return tidy(found->second, listener, range.kind, emission.anchor);
  }
  return {};
}

void Listeners::addCalls(const EventQueue::Event& event, const Slot* arguments, Calls& calls) {
  const Emission& emission = event.emission;
  const std::vector<const ListenerPlan*>& listeners = state_.linked.listenersByEvent[emission.event];
  const auto call = [&](const ListenerPlan& listener, Ref object) {
    calls.push({listener.routine, object, arguments, emission.event});
  };
  if (emission.range->kind == RangeKind::To || emission.range->kind == RangeKind::Local) {
    const ClassId type = state_.world.classOf(emission.anchor);
    auto listener = std::ranges::lower_bound(listeners, type, {}, &ListenerPlan::type);
    for (; listener != listeners.end() && (*listener)->type == type; ++listener) {
      if (hears(**listener, emission.anchor, event.root)) call(**listener, emission.anchor);
    }
    return;
  }
  for (const ListenerPlan* listener : listeners) {
    for (const Ref object : within(*listener, emission)) {
      if (!listener->survives || hears(*listener, object, event.root)) call(*listener, object);
    }
  }
}

}  // namespace pbml::vm
