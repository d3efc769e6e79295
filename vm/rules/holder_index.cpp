#include "vm/rules/holder_index.hpp"

#include <algorithm>
#include <numeric>

#include "vm/value/compare.hpp"
#include "vm/value/list.hpp"
#include "vm/value/map.hpp"

namespace pbml::vm {

void HolderIndex::noteWrite(ColumnId column, uint32_t row) {
  const auto found = columns_.find(column);
  if (found == columns_.end() || !found->second.isBuilt) return;
  found->second.written.push_back(row);
  if (--found->second.effortLeft < 0) found->second = {};
}

void HolderIndex::noteWrites(const GameState& state, Journals journals) {
  if (std::ranges::none_of(columns_, [](const auto& column) { return column.second.isBuilt; })) return;
  for (const Journal* journal : journals) {
    for (const LaneId lane : journal->lanesInUse) {
      const ColumnId column = state.linked.lanes[lane].column;
      if (!columns_.contains(column)) continue;
      for (const LaneEntry& entry : journal->lanes[lane].entries()) noteWrite(column, entry.row());
    }
    for (const DeepWrite& write : journal->deepWrites) noteWrite(write.column, rowOf(write.object));
  }
  state.immediates.forEachAssigned({}, [&](ColumnId column, Ref object) { noteWrite(column, rowOf(object)); });
  for (const Ref object : state.immediates.born) {
    for (const ColumnId column : state.linked.classes[state.world.classOf(object)].referenceColumns)
      noteWrite(column, rowOf(object));
  }
}

void HolderIndex::link(const Linked& linked, TypeId type, Slot value, uint32_t row, Index& index, int depth) {
  if (depth > kMaxValueDepth) index.effortLeft = -1;
  if (--index.effortLeft < 0 || value == 0 || linked.referents[type].empty()) return;
  const Type& described = linked.program.types[type];
  if (described.kind == TypeKind::Object) {
    index.rows.emplace(value, row);
  } else if (described.kind == TypeKind::Map) {
    for (const MapEntry& entry : entriesOf(value)) {
      link(linked, described.key, entry.key, row, index, depth + 1);
      link(linked, described.element, entry.value, row, index, depth + 1);
    }
  } else {
    for (uint32_t part = 0; part < sizeOf(value); ++part)
      link(linked, linked.program.partType(type, part), itemsOf(value)[part], row, index, depth + 1);
  }
}

std::optional<std::vector<uint32_t>> HolderIndex::rowsHolding(const GameState& state, ColumnId column,
                                                              std::span<const Ref> dead) {
  constexpr int64_t kPassesWorthAnIndex = 64;
  constexpr size_t kRowsToADeath = 128;
  constexpr int64_t kEffortToARow = 32;
  const ColumnInfo& info = state.linked.layout.columns()[column];
  const uint32_t rowCount = state.world.rowCount(info.owner);
  if (info.field == kNone || dead.size() * kRowsToADeath > rowCount) return std::nullopt;
  Index& index = columns_[column];
  if (!index.isBuilt) {
    if (++index.passes < kPassesWorthAnIndex) return std::nullopt;
    index.isBuilt = true;
    index.effortLeft = (info.onHeap ? kEffortToARow : 4) * int64_t{rowCount};
    index.written.resize(rowCount);
    std::iota(index.written.begin(), index.written.end(), 0U);
  }
  for (const uint32_t row : std::exchange(index.written, {}))
    link(state.linked, info.type, state.world.columns()[column][row], row, index);
  if (index.effortLeft < 0) {
    index = {};
    return std::nullopt;
  }

  std::vector<uint32_t> rows;
  for (const Ref object : dead) {
    const auto [first, last] = index.rows.equal_range(object);
    for (auto holder = first; holder != last; ++holder) rows.push_back(holder->second);
    index.rows.erase(first, last);
  }
  std::ranges::sort(rows);
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  return rows;
}

}  // namespace pbml::vm
