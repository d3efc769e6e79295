#include "vm/world/object_lists.hpp"

#include <algorithm>

#include <span>
#include "vm/value/list.hpp"

namespace pbml::vm {

void ObjectLists::forget() {
  for (const ObjectTypeId type : taken_) drop(lists_[type].exchange(0));
  taken_.clear();
}

Slot ObjectLists::take(ObjectTypeId type) {
  const std::scoped_lock lock(mutex_);
  if (lists_[type] != 0) return lists_[type];
  const std::vector<ClassId>& classes = world_.program().objectTypes[type].classes;
  size_t count = 0;
  for (const ClassId member : classes) count += world_.live(member).size();
  Local list(makeEmptyList(count, false));
  for (const ClassId member : classes) appendItems(*list, world_.live(member), false);
  const std::span<Slot> objects = itemsOf(*list);
  if (!std::is_sorted(objects.begin(), objects.end())) std::stable_sort(objects.begin(), objects.end());
  taken_.push_back(type);
  lists_[type].store(freeze(list.take()), std::memory_order_release);
  return lists_[type];
}

void ObjectLists::noteChange(ClassId type) {
  std::erase_if(taken_, [&](ObjectTypeId taken) {
    if (!world_.program().isA(type, taken)) return false;
    world_.retire(lists_[taken].exchange(0));
    return true;
  });
}

}  // namespace pbml::vm
