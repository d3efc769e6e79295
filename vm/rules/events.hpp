#pragma once

#include <unordered_map>
#include <vector>

#include "vm/commit/journal.hpp"
#include "vm/rules/call.hpp"
#include "vm/world/game_state.hpp"

namespace pbml::vm {

/// The events that wait to be delivered, and who listens where.
class Events : NotCopied<StateLink> {
 public:
  explicit Events(GameState& state) : NotCopied(state), directories_(state.linked.directoryCount) {}
  Events(const Events&) = delete;
  Events& operator=(const Events&) = default;
  ~Events();

  /// The journal's cells must be frozen.
  void enqueue(const Journal& journal);
  /// Empties the queue into a call for each listener reached. Their arguments last until the next commit.
  void deliver(Calls& calls);

  /// The listener has become active, or its object has moved.
  void enrol(const ListenerPlan& listener, Ref object);
  void anchorGoes(Ref anchor);

 private:
  /// The listeners within each city or of each player. It may still list some that have left.
  using Directory = std::unordered_map<Ref, Membership>;

  bool hears(const ListenerPlan& listener, Ref object) const {
    return state_.world.isLive(object) && state_.world.inState(object, listener.state);
  }
  std::span<const Ref> tidy(Membership& listed, const ListenerPlan& listener, RangeKind kind, Ref anchor) const;
  std::span<const Ref> reached(const ListenerPlan& listener, const Emission& emission);

  std::vector<Directory> directories_;
  Buffer<Emission> queue_;
  Buffer<Slot> arguments_;
  Buffer<Slot> cells_;
};

}  // namespace pbml::vm
