#pragma once

#include <map>
#include <span>
#include <vector>

#include "vm/commit/journal.hpp"

namespace pbml::vm {

/// Makes the later of one actor's `set` of a state and its `goto` from or to that state the one that counts.
class StateWriteOrder {
 public:
  StateWriteOrder(const Linked& linked, std::span<Journal* const> journals);

  /// Takes what a `goto` that has won does to a state, and gives the value to write for it. The `set`s that came before
  /// it are made to agree.
  bool reconcile(ColumnId column, uint32_t row, bool active);

 private:
  struct Clash {
    std::vector<LaneEntry*> earlierSets;
    const LaneEntry* laterSet = nullptr;
  };

  std::map<std::pair<ColumnId, uint32_t>, Clash> clashes_;
};

}  // namespace pbml::vm
