#pragma once

#include <deque>
#include <map>
#include <vector>

#include "vm/interp/machine.hpp"
#include "vm/rules/call.hpp"
#include "vm/rules/event_queue.hpp"
#include "vm/rules/listeners.hpp"

namespace pbml::vm {

/// Chooses which waiting events the `instead` listeners replace in each wave of replacements.
///
/// An object replaces one event a wave, so a long queue takes many waves. Two things keep those from each costing the
/// whole queue: a wave stops looking once every replacer is busy, and an event that every replacer has already had is
/// set aside until the replacers change.
class Replacements {
 public:
  Replacements(GameState& state, EventQueue& queue, Listeners& listeners)
      : state_(state), queue_(queue), listeners_(listeners) {}

  /// Adds a call for each replacement of the next wave. None means that the events can be delivered.
  void choose(Machine& machine, Calls& calls);
  /// The queue has been delivered.
  void forgetQueue();
  void settlingEnds() { madeInSettling_ = 0; }

 private:
  /// An object with one of its `instead` listeners.
  struct Replacer {
    Ref object;
    const ListenerPlan* listener;
  };
  struct Choice {
    /// Null if nobody wants the event in this wave.
    const Replacer* replacer = nullptr;
    /// Whether some condition was asked, whose answer may be another after the next commit.
    bool mayChange = false;
  };

  void catchUp();
  /// Says whether any listener could replace the event, and if so makes sure that its replacers are listed.
  bool admit(EventQueue::Index index);
  void listReplacers(EventId event, std::vector<Replacer>& replacers);
  size_t countReplacingObjects() const;
  Choice firstReplacer(Machine& machine, const EventQueue::Event& event) const;
  bool conditionHolds(Machine& machine, const Replacer& replacer, const EventQueue::Event& event) const;
  void checkLimits(const Origin& origin);

  GameState& state_;
  EventQueue& queue_;
  Listeners& listeners_;

  /// The waiting events that may yet be replaced, in the order of the queue.
  std::deque<EventQueue::Index> open_;
  /// Those that the latest wave took from the front of `open_`, and did not set aside.
  std::vector<EventQueue::Index> examined_;
  bool anySetAside_ = false;
  /// How many of the queue's events have been looked at.
  EventQueue::Index known_ = 0;

  /// For each kind of event in the queue, by object id and then as members are ordered.
  std::map<EventId, std::vector<Replacer>> replacers_;
  /// How many objects those are; 0 until they have been counted.
  size_t replacingObjects_ = 0;
  uint64_t replacerChangesSeen_ = 0;
  int64_t madeInSettling_ = 0;
};

}  // namespace pbml::vm
