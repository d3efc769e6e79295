#include "vm/commit/state_write_order.hpp"

#include <algorithm>
#include <tuple>

namespace pbml::vm {

StateWriteOrder::StateWriteOrder(const Linked& linked, std::span<Journal* const> journals) {
  const auto keyOf = [](const StateWrite& write) { return std::tuple(write.actor, write.column, write.row); };
  for (Journal* journal : journals) {
    const std::span<StateWrite> writes = journal->stateWrites.from(0);
    std::ranges::stable_sort(writes, {}, keyOf);
    std::vector<LaneEntry*> sets;
    bool followsGoto = false;
    for (size_t index = 0; index < writes.size(); ++index) {
      const StateWrite& write = writes[index];
      if (index > 0 && keyOf(writes[index - 1]) != keyOf(write)) {
        sets.clear();
        followsGoto = false;
      }
      if (write.setEntry != kNone) {
        sets.push_back(journal->lanes[linked.columns[write.column].lane(LaneKind::Set)].storage.begin() +
                       write.setEntry);
        if (followsGoto) clashes_[{write.column, write.row}].laterSet = sets.back();
        continue;
      }
      followsGoto = true;
      if (sets.empty()) continue;
      Clash& clash = clashes_[{write.column, write.row}];
      clash.earlierSets.insert(clash.earlierSets.end(), sets.begin(), sets.end());
      clash.laterSet = nullptr;
      sets.clear();
    }
  }
}

bool StateWriteOrder::reconcile(ColumnId column, uint32_t row, bool active) {
  const auto clash = clashes_.find({column, row});
  if (clash == clashes_.end()) return active;
  for (LaneEntry* set : clash->second.earlierSets) set->value = static_cast<Slot>(active);
  return clash->second.laterSet == nullptr ? active : clash->second.laterSet->value != 0;
}

}  // namespace pbml::vm
