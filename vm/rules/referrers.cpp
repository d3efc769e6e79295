#include "vm/rules/referrers.hpp"

#include <algorithm>

namespace pbml::vm {

std::span<const Ref> Referrers::resolve(const World& world, const ConditionPlan& condition, StateId outer,
                                        Triggers::Due& due) {
  // Beyond this share of the objects, evaluating them all is cheaper than finding out which.
  constexpr size_t kShareWorthFinding = 8;
  const size_t rows = world.rowCount(condition.type);
  if (due.everyObject || due.referents.size() * kShareWorthFinding > std::max<size_t>(rows, 64)) {
    complete_ = false;
    return world.members(condition.type, outer);
  }
  if (condition.references.empty()) return sortedAndUnique(due.objects);

  // Whoever's reference has changed is among the objects due, since the condition reads it.
  complete_ = complete_ && links_.size() + due.objects.size() <= 2 * rows * condition.references.size();
  if (complete_) link(world, condition, due.objects.from(0));
  if (!due.referents.empty()) {
    if (!std::exchange(complete_, true)) {
      links_.clear();
      sorted_ = 0;
      link(world, condition, world.members(condition.type, outer));
    }
    addReferrersOf(sortedAndUnique(due.referents), due.objects);
  }
  return sortedAndUnique(due.objects);
}

void Referrers::link(const World& world, const ConditionPlan& condition, std::span<const Ref> referrers) {
  for (const ColumnId reference : condition.references) {
    for (const Ref referrer : referrers) {
      if (const Ref referent = world.at(reference, referrer); referent != kNull) links_.push({referent, referrer});
    }
  }
}

void Referrers::addReferrersOf(std::span<const Ref> referents, Buffer<Ref>& found) {
  constexpr size_t kLongestUnsorted = 256;
  if (links_.size() - sorted_ > kLongestUnsorted) {
    std::sort(links_.begin() + sorted_, links_.end());
    std::inplace_merge(links_.begin(), links_.begin() + sorted_, links_.end());
    sorted_ = static_cast<size_t>(std::unique(links_.begin(), links_.end()) - links_.begin());
    links_.truncate(sorted_);
  }
  Link* const unsorted = links_.begin() + sorted_;
  for (const Ref referent : referents) {
    const Link* link = std::lower_bound(links_.begin(), unsorted, Link{referent, kNull});
    for (; link != unsorted && link->referent == referent; ++link) found.push(link->referrer);
  }
  for (const Link& link : links_.from(sorted_)) {
    if (std::binary_search(referents.begin(), referents.end(), link.referent)) found.push(link.referrer);
  }
}

}  // namespace pbml::vm
