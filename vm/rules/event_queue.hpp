#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "vm/commit/journal.hpp"
#include "vm/world/game_state.hpp"
#include "vm/world/origin.hpp"

namespace pbml::vm {

/// The events that wait to be delivered.
///
/// What an `instead` block emits takes the place of the event that it replaces. So that this moves nothing, events are
/// only ever appended, and a replaced one points to its substitutes. The queue is then a forest, whose leaves are the
/// events that wait.
class EventQueue {
 public:
  using Index = uint32_t;

  struct Event {
    Emission emission;
    /// The event that ordinary code emitted and that this one stands in for, or this one itself.
    Index root;
    bool replaced = false;
    // The substitutes of a replaced event are adjacent.
    Index firstSubstitute = 0;
    uint32_t substituteCount = 0;
  };

  explicit EventQueue(GameState& state) : state_(state) {}
  EventQueue(const EventQueue&) = delete;
  EventQueue& operator=(const EventQueue&) = delete;
  ~EventQueue();

  /// Takes the emissions of a wave that is being committed, and passes on those that are questions. The journals' cells
  /// must be frozen.
  void enqueue(std::span<Journal* const> journals);
  /// Takes a waiting event out. What the next commit brings from the origin that this gives will stand in its place.
  const Origin* replace(Index index, const ListenerPlan& listener, Ref replacer);
  /// Forgets the events. Their arguments last until the next commit.
  void clear();

  /// How many events have been queued, the replaced ones included.
  Index size() const { return static_cast<Index>(events_.size()); }
  const Event& operator[](Index index) const { return events_[index]; }
  /// They are frozen, and may move at the next commit.
  std::span<const Slot> arguments(const Event& event) const {
    return {arguments_.begin() + event.emission.arguments,
            state_.program.events[event.emission.event].parameters.size()};
  }

  /// Calls `visit` with the index of each waiting event, in the order of the queue.
  template <typename Visit>
  void forEachWaiting(Visit visit) const {
    std::vector<Index> substitutes;
    for (Index root = 0; root < size(); ++root) {
      if (events_[root].root != root) continue;
      for (Index index = root;; substitutes.pop_back()) {
        const Event& event = events_[index];
        if (!event.replaced) visit(index);
        for (uint32_t left = event.substituteCount; left-- > 0;) substitutes.push_back(event.firstSubstitute + left);
        if (substitutes.empty()) break;
        index = substitutes.back();
      }
    }
  }

 private:
  void add(Emission emission, const Slot* arguments);
  void placeByOrigin(Index index);

  GameState& state_;
  Buffer<Event> events_;
  Buffer<Slot> arguments_;
  /// The arguments that are cells, each counted once.
  Buffer<Slot> cells_;
  /// This keeps alive the origins that the events point to.
  std::vector<std::shared_ptr<const Origin>> origins_;
  /// The events that the running wave replaces, by the origin that their substitutes will have.
  std::unordered_map<const Origin*, Index> beingReplaced_;
};

}  // namespace pbml::vm
