#pragma once

#include <vector>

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

  bool any() const { return !listed_.empty(); }

  /// Calls `visit(condition, due)` for each in canonical order, and forgets them. `visit` must change nothing.
  template <typename Visit>
  void drain(Visit visit) {
    std::sort(listed_.begin(), listed_.end());
    for (const uint32_t condition : listed_) {
      Due& due = due_[condition];
      visit(condition, due);
      due.listed = due.everyObject = false;
      due.objects.clear();
      due.referents.clear();
    }
    listed_.clear();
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
