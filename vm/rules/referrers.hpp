#pragma once

#include <span>

#include "vm/world/triggers.hpp"
#include "vm/world/world.hpp"

namespace pbml::vm {

/// For one condition, who refers to whom: so that when an enemy's hull changes, only those whose enemy it is are asked
/// again. It may still list a reference that has changed, which costs no more than a needless evaluation.
class Referrers {
 public:
  /// The objects for which the condition must be evaluated, by id. It may also give some for which it need not be.
  std::span<const Ref> resolve(const World& world, const ConditionPlan& condition, StateId outer, Triggers::Due& due);

 private:
  struct Link {
    Ref referent;
    Ref referrer;

    bool operator==(const Link&) const = default;
    bool operator<(const Link& other) const {
      return std::pair(referent, referrer) < std::pair(other.referent, other.referrer);
    }
  };

  void link(const World& world, const ConditionPlan& condition, std::span<const Ref> referrers);
  void addReferrersOf(std::span<const Ref> referents, Buffer<Ref>& found);

  Buffer<Link> links_;
  size_t sorted_ = 0;
  /// It is given up when most objects are due anyway, and made again when next worth having.
  bool complete_ = false;
};

}  // namespace pbml::vm
