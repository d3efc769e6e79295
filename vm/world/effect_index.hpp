#pragma once

#include <vector>

#include <span>
#include "vm/observer.hpp"
#include "vm/value/list.hpp"
#include "vm/world/effect_records.hpp"
#include "vm/world/triggers.hpp"
#include "vm/world/world.hpp"

namespace pbml::vm {

struct EffectIndexLinks {
  const Linked& linked_;
  World& world_;
  Triggers& triggers_;
  Observer* observer_ = nullptr;
};

/// Keeps each active effect listed at its anchor, as sources come, go and move. It runs no code: conditions and
/// amounts are the reader's business.
class EffectIndex : NotCopied<EffectIndexLinks> {
 public:
  /// Two slots of an anchor's list.
  struct Listing {
    Slot source;
    Slot planBits;

    const EffectPlan* plan() const { return std::bit_cast<const EffectPlan*>(planBits); }
  };

  EffectIndex(const Linked& linked, World& world, Triggers& triggers) : NotCopied(linked, world, triggers) {}

  void observe(Observer* observer) { observer_ = observer; }

  /// Whatever becomes active from now on is newer than all that did before.
  void beginMoment() { momentIsUsed_ = expansionsAreCurrent_ = false; }
  /// The object has become live or has entered the state, or the reverse.
  void scopeChanged(Ref source, StateId state, bool active);
  /// The object's ancestors or owner have changed.
  void moved(Ref source);
  /// The reference in this column has changed.
  void aimChanged(ColumnId column, Ref source) {
    for (const EffectPlan* plan : linked_.columns[column].aims) relist(*plan, source);
  }
  /// Call while the object is still live.
  void leaveSurvivors(Ref source);
  /// Ends the homeless effects at an object that is about to go.
  void anchorGoes(Ref anchor);

  /// Whether destroying the live source now would leave this effect behind.
  bool wouldSurvive(const EffectPlan& plan, Ref source) const;
  /// Of the homeless effects with a `for` that have ended since the last call: where each one's list is kept, and its
  /// source's id.
  std::vector<std::pair<ColumnId, int64_t>> takeEndedItems() { return std::exchange(endedItems_, {}); }

  // Expansions; see effect_expansion.hpp. They are out of date from `beginMoment` until `finishExpanding`.
  void noteExpansion(const EffectPlan& plan, Ref source, bool isKept);
  void finishExpanding();
  bool expansionsAreCurrent() const { return expansionsAreCurrent_; }
  bool keepsExpansion(const EffectPlan& plan, Slot source) const {
    return source > 0 && plan.isExpanded != kNone && world_.at(plan.isExpanded, source) != 0;
  }
  Slot itemsOfHomeless(const EffectPlan& plan, Slot source) const;

  EffectRecords save() const;
  /// Call once the objects' own effects are listed.
  void restore(const EffectRecords& records);

  /// Calls `visit(plan, source)` for each effect that reaches a stat. A negative source stands for a homeless effect.
  template <typename Visit>
  void forEachReaching(ColumnId stat, Ref object, Visit visit) const {
    const ColumnPlan& column = linked_.columns[stat];
    if (!column.localEffects.empty() && world_.isLive(object)) {
      for (const EffectPlan* plan : column.localEffects) {
        if (plan->state == kNone || world_.at(plan->state, object) != 0) visit(*plan, object);
      }
    }
    forEachAnchor(stat, object, [&](const Channel& channel, ClassId type, Ref anchor) {
      forEachListed(world_.at(channel.lists[type], anchor), visit);
    });
  }
  /// The same for the effects in one list of an anchor's.
  template <typename Visit>
  static void forEachListed(Slot list, Visit& visit) {
    for (const Listing& listing : listingsOf(list)) visit(*listing.plan(), listing.source);
  }

  /// Calls `visit(channel, anchor's class, anchor)` for each place where effects that reach a stat may be listed.
  template <typename Visit>
  void forEachAnchor(ColumnId stat, Ref object, Visit visit) const {
    const Layout& layout = world_.layout();
    for (const Channel* channel : linked_.columns[stat].channels) {
      Ref anchor = channel->range.kind == RangeKind::World    ? layout.worldRef()
                   : channel->range.kind == RangeKind::Player ? world_.ownerOf(object)
                                                              : object;
      for (; anchor != kNull; anchor = world_.parentOf(anchor)) {
        if (const ClassId type = layout.classOf(anchor); channel->lists[type] != kNone) visit(*channel, type, anchor);
        if (channel->range.kind != RangeKind::Enclosing) break;
      }
    }
  }

  const HomelessEffect& homeless(Slot source) const { return homeless_[static_cast<size_t>(~source)]; }
  int64_t sourceId(Slot source) const { return source < 0 ? homeless(source).sourceId : world_.idOf(source); }
  /// Of an `=` effect.
  int64_t moment(const EffectPlan& plan, Slot source) const {
    return source < 0 ? homeless(source).moment : world_.at(plan.moment, source);
  }

 private:
  static std::span<Listing> listingsOf(Slot list) {
    const std::span<Slot> slots = itemsOf(list);
    return {reinterpret_cast<Listing*>(slots.data()), slots.size() / 2};
  }

  Ref anchorOf(const EffectPlan& plan, Ref source) const;
  void relist(const EffectPlan& plan, Ref source);
  /// Gives its position.
  int64_t list(const EffectPlan& plan, Slot source, Ref anchor);
  void unlist(const EffectPlan& plan, Ref source, Ref anchor);
  void addHomeless(const EffectPlan& plan, const HomelessEffect& effect);
  void noteListChanged(const EffectPlan& plan, ColumnId column, Ref anchor);
  void sortByKey(const Channel& channel, Ref anchor);

  bool expansionsAreCurrent_ = false;
  /// The channels and anchors whose lists by key are out of date.
  std::vector<std::pair<uint32_t, Ref>> unsorted_;
  std::vector<std::pair<ColumnId, int64_t>> endedItems_;
  int64_t latestMoment_ = 0;
  bool momentIsUsed_ = false;
  /// One that has ended has no anchor, and its place is in `vacancies_`.
  Buffer<HomelessEffect> homeless_;
  Buffer<uint32_t> vacancies_;
};

}  // namespace pbml::vm
