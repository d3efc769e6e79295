#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "vm/world/world.hpp"

namespace pbml::vm {

/// The lists that `all(T)` gives: made when first asked for, by any thread, and shared until their objects change.
class ObjectLists {
 public:
  explicit ObjectLists(World& world) : world_(world), lists_(world.program().objectTypes.size()) {}
  ObjectLists(const ObjectLists&) = delete;
  /// A copy of a game makes its own lists when it needs them.
  ObjectLists& operator=(const ObjectLists& /*other*/) {
    forget();
    return *this;
  }
  ~ObjectLists() { forget(); }

  /// A frozen list.
  Slot all(ObjectTypeId type) {
    const Slot list = lists_[type].load(std::memory_order_acquire);
    return list != 0 ? list : take(type);
  }
  /// An object of this class has become live or has ceased to be.
  void noteChange(ClassId type);

 private:
  Slot take(ObjectTypeId type);
  void forget();

  World& world_;
  std::vector<std::atomic<Slot>> lists_;
  std::vector<ObjectTypeId> taken_;
  std::mutex mutex_;
};

}  // namespace pbml::vm
