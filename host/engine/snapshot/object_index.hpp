#pragma once

#include <span>
#include <vector>

#include "vm/world/world.hpp"

namespace pbml::snapshot {

/// The live objects of all classes, by id.
class ObjectIndex {
 public:
  explicit ObjectIndex(const vm::World& world);

  std::span<const vm::Ref> all() const { return objects_; }
  /// Null if there is none. Takes constant time while few objects have been destroyed.
  vm::Ref find(int64_t id) const;
  int64_t highestId() const { return objects_.empty() ? -1 : layout_.idOf(objects_.back()); }
  bool hasRepeatedId() const;

 private:
  const vm::Layout& layout_;
  std::vector<vm::Ref> objects_;
};

}  // namespace pbml::snapshot
