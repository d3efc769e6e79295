#pragma once

#include <algorithm>

#include "vm/world/world.hpp"

namespace pbml::vm {

/// A parent lists its children by class and then by id, so that those of one type are found without looking at the
/// rest.
struct SiblingOrder {
  const Layout& layout;

  bool operator()(Ref a, Ref b) const { return std::pair(layout.classOf(a), a) < std::pair(layout.classOf(b), b); }
};

/// Calls `visit` with the live children of each class of a type, if there are any.
template <typename Visit>
void forEachChildrenOfClass(const World& world, Ref parent, ObjectTypeId wanted, Visit visit) {
  const std::span<const Ref> children = world.childrenOf(parent);
  for (auto first = children.begin(); first != children.end();) {
    const ClassId type = world.classOf(*first);
    const auto last =
        std::partition_point(first, children.end(), [&](Ref child) { return world.classOf(child) == type; });
    if (world.program().isA(type, wanted)) visit(std::span<const Ref>(first, last));
    first = last;
  }
}

}  // namespace pbml::vm
