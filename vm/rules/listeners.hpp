#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "vm/commit/journal.hpp"
#include "vm/rules/call.hpp"
#include "vm/rules/event_queue.hpp"
#include "vm/rules/survivors.hpp"
#include "vm/world/game_state.hpp"

namespace pbml::vm {

/// Knows who listens where, so that delivering an event costs in proportion to the listeners that it reaches.
class Listeners : NotCopied<StateLink> {
 public:
  explicit Listeners(GameState& state) : NotCopied(state), directories_(state.linked.directoryCount) {}

  void opened(const ListenerPlan& listener, Ref object);
  void closed(const ListenerPlan& listener, Ref object);
  /// Lists the object at the anchors around it. Call when its ancestors or its owner have changed.
  void enrol(const ListenerPlan& listener, Ref object);
  void anchorGoes(Ref anchor);

  Survivors& survivors() { return survivors_; }
  /// This grows whenever an `instead` listener begins or ends.
  uint64_t replacerChanges() const { return replacerChanges_; }

  /// Whether the object hears the event with this root in the queue, if the event reaches it.
  bool hears(const ListenerPlan& listener, Ref object, uint32_t root) const {
    return isActive(listener, object) || (listener.survives && survivors_.hears(listener, object, root));
  }
  /// The objects that have the listener active or outlast it, by id. The next call may overwrite them.
  std::span<const Ref> everywhere(const ListenerPlan& listener);
  /// Adds a call for each ordinary listener that hears the event.
  void addCalls(const EventQueue::Event& event, const Slot* arguments, Calls& calls);

 private:
  /// The listeners within each city or of each player. It may still list some that have left.
  using Directory = std::unordered_map<Ref, Membership>;

  bool isActive(const ListenerPlan& listener, Ref object) const {
    return state_.world.isLive(object) && state_.world.inState(object, listener.state);
  }
  /// Those whom an event with a range other than `to` and Local reaches.
  std::span<const Ref> within(const ListenerPlan& listener, const Emission& emission);
  std::span<const Ref> tidy(Membership& listed, const ListenerPlan& listener, RangeKind kind, Ref anchor) const;

  std::vector<Directory> directories_;
  Survivors survivors_;
  uint64_t replacerChanges_ = 0;
  Buffer<Ref> withSurvivors_;
};

}  // namespace pbml::vm
