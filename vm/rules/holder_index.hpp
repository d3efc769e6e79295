#pragma once

#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "vm/commit/lane_merge.hpp"
#include "vm/world/game_state.hpp"

namespace pbml::vm {

/// Finds the rows of a column that may refer to some objects, so that a death costs as much as the references to the
/// dead. An index costs more than many passes over its column, so a column gets one only after many passes for few
/// dead, and loses it once it is written to more than it saves.
class HolderIndex {
 public:
  HolderIndex() = default;
  HolderIndex(const HolderIndex&) = delete;
  /// A copy of a game makes its own.
  HolderIndex& operator=(const HolderIndex& /*other*/) {
    columns_.clear();
    return *this;
  }

  /// Must hear of every commit, before its assignments and births are forgotten.
  void noteWrites(const GameState& state, Journals journals);
  /// In ascending order, with some that no longer do. Nothing if all must be looked at.
  std::optional<std::vector<uint32_t>> rowsHolding(const GameState& state, ColumnId column, std::span<const Ref> dead);

 private:
  struct Index {
    /// Since it last had an index.
    int64_t passes = 0;
    bool isBuilt = false;
    /// How many more values may be looked at before it is given up.
    int64_t effortLeft = 0;
    std::unordered_multimap<Ref, uint32_t> rows;
    std::vector<uint32_t> written;
  };

  void noteWrite(ColumnId column, uint32_t row);
  static void link(const Linked& linked, TypeId type, Slot value, uint32_t row, Index& index, int depth = 0);

  std::map<ColumnId, Index> columns_;
};

}  // namespace pbml::vm
