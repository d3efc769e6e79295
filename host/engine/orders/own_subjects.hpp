#pragma once

#include <map>
#include <memory>
#include <vector>

#include "vm/world/world.hpp"

namespace pbml::host {

/// Narrows lists of namesakes to a player's own, while the world does not change. Many orders may share one list, and
/// it is gone through only once.
class OwnSubjects {
 public:
  using List = std::shared_ptr<const std::vector<vm::Ref>>;

  OwnSubjects(const vm::World& world, vm::Ref player) : world_(world), player_(player) {}

  /// Never empty: it holds null if none is theirs. A list of one is left as it is.
  List among(const List& subjects) {
    if (subjects->size() == 1) return subjects;
    List& narrowed = narrowed_[subjects];
    if (narrowed) return narrowed;
    std::vector<vm::Ref> own;
    for (const vm::Ref subject : *subjects) {
      if (world_.isLive(subject) && world_.ownerOf(subject) == player_) own.push_back(subject);
    }
    if (own.empty()) own.push_back(vm::kNull);
    return narrowed = std::make_shared<std::vector<vm::Ref>>(std::move(own));
  }

 private:
  const vm::World& world_;
  vm::Ref player_;
  std::map<List, List> narrowed_;
};

}  // namespace pbml::host
