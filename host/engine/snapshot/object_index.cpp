#include "host/engine/snapshot/object_index.hpp"

#include <algorithm>

namespace pbml::snapshot {
namespace {

/// Appends the objects of the classes from `first` up to `end`, merged by id.
void mergeClasses(const vm::World& world, ClassId first, ClassId end, std::vector<vm::Ref>& objects) {
  if (end - first == 1) {
    const std::span<const vm::Ref> live = world.live(first);
    objects.insert(objects.end(), live.begin(), live.end());
    return;
  }
  const ClassId middle = first + (end - first) / 2;
  const auto start = std::ssize(objects);
  mergeClasses(world, first, middle, objects);
  const auto split = std::ssize(objects);
  mergeClasses(world, middle, end, objects);
  std::inplace_merge(objects.begin() + start, objects.begin() + split, objects.end());
}

}  // namespace

ObjectIndex::ObjectIndex(const vm::World& world) : layout_(world.layout()) {
  mergeClasses(world, 0, static_cast<ClassId>(world.program().classes.size()), objects_);
}

vm::Ref ObjectIndex::find(int64_t id) const {
  if (id < 0 || id > highestId()) return vm::kNull;
  // An object stands no later than its id, and no earlier than that less the number of unused ids.
  const int64_t count = std::ssize(objects_);
  const int64_t unused = highestId() + 1 - count;
  const auto first = objects_.begin() + std::max<int64_t>(id - unused, 0);
  const auto last = objects_.begin() + std::min(id + 1, count);
  const auto found = std::lower_bound(first, last, layout_.makeRef(id, 0, 0));
  return found != last && layout_.idOf(*found) == id ? *found : vm::kNull;
}

bool ObjectIndex::hasRepeatedId() const {
  const auto sameId = [&](vm::Ref left, vm::Ref right) { return layout_.idOf(left) == layout_.idOf(right); };
  return std::ranges::adjacent_find(objects_, sameId) != objects_.end();
}

}  // namespace pbml::snapshot
