#pragma once

#include <vector>

#include <span>
#include "vm/link/linked.hpp"
#include "vm/value/buffer.hpp"

namespace pbml::vm {

/// Which conditions must be evaluated again, and for which objects, because something they read has changed.
class Triggers {
 public:
  struct Due {
    bool listed = false;
    bool everyObject = false;
    /// In any order, perhaps more than once.
    Buffer<Ref> objects;
    /// It is also due for whoever refers to these.
    Buffer<Ref> referents;
  };

  explicit Triggers(const Linked& linked) : linked_(&linked), due_(linked.conditions.size()) {}

  void noteChange(ColumnId column, Ref object) {
    for (const Watcher& watcher : linked_->columns[column].watchers) {
      if (watcher.rows.any) evaluateForAll(watcher.condition);
      if (watcher.rows.own) evaluateFor(watcher.condition, object);
      if (watcher.rows.referred) list(watcher.condition).referents.push(object);
    }
  }

  void evaluateFor(uint32_t condition, Ref object) {
    Due& due = list(condition);
    if (!due.everyObject && (due.objects.empty() || due.objects.back() != object)) due.objects.push(object);
  }
  void evaluateForAll(uint32_t condition) { list(condition).everyObject = true; }

  bool anyBelow(uint32_t end) const {
    return std::ranges::any_of(listed_, [&](uint32_t condition) { return condition < end; });
  }

  /// Calls `visit(condition, due)` for each from `first` up to `end`, in canonical order, and forgets them. `visit`
  /// must change nothing.
  template <typename Visit>
  void drain(uint32_t first, uint32_t end, Visit visit) {
    std::sort(listed_.begin(), listed_.end());
    const auto from = std::ranges::lower_bound(listed_, first);
    const auto to = std::ranges::lower_bound(listed_, end);
    for (const uint32_t condition : std::span(from, to)) {
      Due& due = due_[condition];
      visit(condition, due);
      due.listed = due.everyObject = false;
      due.objects.clear();
      due.referents.clear();
    }
    listed_.erase(from, to);
  }

 private:
  Due& list(uint32_t condition) {
    Due& due = due_[condition];
    if (!std::exchange(due.listed, true)) listed_.push_back(condition);
    return due;
  }

  const Linked* linked_;
  std::vector<Due> due_;
  std::vector<uint32_t> listed_;
};

}  // namespace pbml::vm
