#include "vm/commit/lane_merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "vm/commit/tree_merge.hpp"
#include "vm/value/arithmetic.hpp"

namespace pbml::vm {

template <typename Visit>
void LaneMerge::forEachEntry(LaneKind kind, Visit visit) const {
  const LaneId lane = state_.linked.columns[column_].lane(kind);
  if (lane == kNone) return;
  for (const Journal* journal : journals_) {
    for (const LaneEntry& entry : journal->lanes[lane].entries()) visit(entry);
  }
}

/// Calls `decide` with the claims on each row that is `wanted`.
template <typename Wanted, typename Decide>
void LaneMerge::forEachContest(LaneKind kind, Wanted wanted, Decide decide) {
  Buffer<Claim> claims;
  uint32_t actor = 0;
  forEachEntry(kind, [&](const LaneEntry& entry) {
    if (entry.beginsActor()) ++actor;
    if (wanted(entry.row())) claims.push({entry.row(), actor, entry.site, entry.value});
  });
  // By id, since which row an object has depends on whether the game has been saved.
  std::stable_sort(claims.begin(), claims.end(),
                   [&](const Claim& a, const Claim& b) { return objectAt(a.row) < objectAt(b.row); });
  Claim* first = claims.begin();
  while (first != claims.end()) {
    Claim* last = first;
    Claim* next = first + 1;
    for (; next != claims.end() && next->row == first->row; ++next) {
      if (next->actor != last->actor) ++last;
      *last = *next;
    }
    decide(std::span<const Claim>(first, last + 1));
    first = next;
  }
}

std::optional<CommitFailure> LaneMerge::run(Journals journals, bool listsChanges) {
  journals_ = journals;
  if (info().owner <= kPlayerClass && info().field <= kOwnerField) {
    forEachEntry(LaneKind::Set, [&](const LaneEntry& entry) {
      fail({Code::ReadOnly, fmt::format("`{}` cannot be changed", describe(state_, {column_, objectAt(entry.row())})),
            spanOf(entry.site)},
           entry.row());
    });
    return std::exchange(failure_, std::nullopt);
  }
  if (listsChanges) listChanges();
  applySets();
  if (info().type == kFloatType) {
    addFloats();
    applyBounds<double>();
  } else {
    addInts();
    applyBounds<int64_t>();
  }
  return std::exchange(failure_, std::nullopt);
}

void LaneMerge::listChanges() {
  marks_.reset(state_.world.rowCount(info().owner));
  for (const LaneKind kind : {LaneKind::Set, LaneKind::Add, LaneKind::Subtract, LaneKind::Floor, LaneKind::Ceiling}) {
    forEachEntry(kind, [&](const LaneEntry& entry) {
      if (marks_.insert(entry.row())) changes.push({column_, objectAt(entry.row()), values()[entry.row()]});
    });
  }
}

void LaneMerge::applySets() {
  if (state_.linked.columns[column_].lane(LaneKind::Set) == kNone) return;
  Slot* const column = values();
  const size_t rows = state_.world.rowCount(info().owner);
  Buffer<uint32_t> contested;
  marks_.reset(rows);
  forEachEntry(LaneKind::Set, [&](const LaneEntry& entry) {
    if (!marks_.insert(entry.row()) && column[entry.row()] != entry.value) contested.push(entry.row());
    column[entry.row()] = entry.value;
  });
  if (contested.empty()) return;

  marks_.reset(rows);
  for (const uint32_t row : contested) marks_.insert(row);
  std::vector<CompetingSet> sets;
  forEachContest(
      LaneKind::Set, [&](uint32_t row) { return marks_.contains(row); },
      [&](std::span<const Claim> claims) {
        sets.clear();
        for (const Claim& claim : claims) sets.push_back({claim.value, spanOf(claim.site)});
        column[claims[0].row] = resolver.choose({column_, objectAt(claims[0].row)}, info().type, sets);
      });
}

void LaneMerge::addInts() {
  // Only the total must fit, so sums wrap, and the rare rows that do are counted here.
  struct Wraps {
    int64_t count = 0;
    uint32_t site = 0;
  };
  std::map<Ref, Wraps> wrapped;
  const auto wrap = [&](const LaneEntry& entry, bool upward) {
    Wraps& wraps = wrapped[objectAt(entry.row())];
    wraps = {wraps.count + (upward ? 1 : -1), entry.site};
  };
  Slot* const column = values();
  forEachEntry(LaneKind::Add, [&](const LaneEntry& entry) {
    Slot& sum = column[entry.markedRow];
    if (__builtin_add_overflow(sum, entry.value, &sum)) [[unlikely]]
      wrap(entry, entry.value > 0);
  });
  forEachEntry(LaneKind::Subtract, [&](const LaneEntry& entry) {
    Slot& sum = column[entry.markedRow];
    if (__builtin_sub_overflow(sum, entry.value, &sum)) [[unlikely]]
      wrap(entry, entry.value < 0);
  });
  for (const auto& [object, wraps] : wrapped) {
    if (wraps.count != 0)
      return fail(totalTooLarge(state_, {column_, object}, false, spanOf(wraps.site)), rowOf(object));
  }
}

void LaneMerge::addFloats() {
  Slot* const column = values();
  forEachEntry(LaneKind::Add, [&](const LaneEntry& entry) {
    Slot& sum = column[entry.markedRow];
    if (!arithmetic::Float<'+'>::apply(sum, entry.value, sum) && !failure_) [[unlikely]] {
      fail(totalTooLarge(state_, {column_, objectAt(entry.row())}, true, spanOf(entry.site)), entry.row());
    }
  });
}

template <typename Number>
void LaneMerge::applyBounds() {
  Slot* const column = values();
  const auto less = [](Slot a, Slot b) { return std::bit_cast<Number>(a) < std::bit_cast<Number>(b); };
  forEachEntry(LaneKind::Floor, [&](const LaneEntry& entry) {
    column[entry.markedRow] = std::max(column[entry.markedRow], entry.value, less);
  });
  forEachEntry(LaneKind::Ceiling, [&](const LaneEntry& entry) {
    column[entry.markedRow] = std::min(column[entry.markedRow], entry.value, less);
  });
}

void LaneMerge::fail(Fault fault, uint32_t row) {
  if (!failure_) failure_ = CommitFailure{std::move(fault), column_, objectAt(row)};
}

void LaneMerge::resolveGotos(Journals journals, StateWriteOrder& order, Journal& into) {
  journals_ = journals;
  const Linked& linked = state_.linked;
  const auto destination = [](const Claim& claim) { return static_cast<ColumnId>(claim.value); };
  const auto declaredEarlier = [&](const Claim& a, const Claim& b) {
    return linked.columns[destination(a)].state < linked.columns[destination(b)].state;
  };
  const auto set = [&](ColumnId column, const Claim& claim, bool active) {
    const LaneId lane = linked.columns[column].lane(LaneKind::Set);
    into.write(lane, objectAt(claim.row), claim.site, static_cast<Slot>(order.reconcile(column, claim.row, active)),
               into.lanes[lane].latestActor + 1, true);
  };
  forEachContest(
      LaneKind::Goto, [](uint32_t /*row*/) { return true; },
      [&](std::span<const Claim> claims) {
        const Claim& winner = *std::min_element(claims.begin(), claims.end(), declaredEarlier);
        const Claim& loser = *std::max_element(claims.begin(), claims.end(), declaredEarlier);
        if (loser.value != winner.value && resolver.wouldWarn(spanOf(winner.site), spanOf(loser.site))) {
          resolver.warnOfConflict(
              fmt::format("`{}` is left for both `{}` and `{}`; the first wins, as it is declared first",
                          describe(state_, {column_, objectAt(winner.row)}), linked.columnName(destination(winner)),
                          linked.columnName(destination(loser))),
              spanOf(winner.site), spanOf(loser.site));
        }
        set(column_, winner, false);
        set(destination(winner), winner, true);
      });
}

}  // namespace pbml::vm
