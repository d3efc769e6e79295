#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "vm/link/plans.hpp"

namespace pbml::vm {

/// The `survives` listeners whose object has been destroyed or has left their state since events were last delivered.
///
/// Each still hears the events that were queued before its *horizon*: the size of the queue after the wave of exits
/// that followed its end. Until that wave is over the horizon is open.
class Survivors {
 public:
  /// The horizon of each object that outlasts one listener.
  using Horizons = std::map<Ref, uint32_t>;

  void noteBeginning(const ListenerPlan& listener, Ref object) { begun_.emplace(listener.id, object); }
  void noteEnd(const ListenerPlan& listener, Ref object);
  void commitEnds() { begun_.clear(); }

  /// Call when a wave of exits is about to be chosen: it is the last whose events the present survivors hear.
  void awaitExits() { awaitingExits_ = open_.size(); }
  /// Fixes the horizon of those who were there at `awaitExits`, and does nothing the second time.
  void closeHorizons(uint32_t queueSize);
  void clear();

  bool empty() const { return horizons_.empty(); }
  /// Null if nobody outlasts the listener.
  const Horizons* of(const ListenerPlan& listener) const;
  /// Whether the object outlasts the listener for long enough to hear the event with this root in the queue.
  bool hears(const ListenerPlan& listener, Ref object, uint32_t root) const;

 private:
  static constexpr uint32_t kOpen = UINT32_MAX;
  /// A listener's id and an object.
  using Key = std::pair<uint32_t, Ref>;

  /// By the listener's id.
  std::map<uint32_t, Horizons> horizons_;
  std::vector<Key> open_;
  size_t awaitingExits_ = 0;
  /// The listeners that the running commit has made active. One that ends in the same commit never heard anything.
  std::set<Key> begun_;
};

}  // namespace pbml::vm
