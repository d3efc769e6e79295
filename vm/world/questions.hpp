#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "vm/value/cell.hpp"
#include "vm/world/origin.hpp"

namespace pbml::vm {

/// What an `ask` has asked.
struct Question {
  Ref subject = kNull;
  const Command* command = nullptr;
  /// Those that `ask` fills, of which the first is the player.
  std::vector<Value> arguments;
  /// The replacement that its answer's events come from, or null.
  std::shared_ptr<const Origin> origin;

  Ref player() const { return arguments.front().slot(); }
};

/// The questions that have yet to be answered or to lapse.
class Questions {
 public:
  /// Nobody's is empty, and each has the oldest first.
  using ByPlayer = std::map<Ref, std::deque<Question>>;

  bool empty() const { return byPlayer_.empty(); }
  const ByPlayer& byPlayer() const { return byPlayer_; }
  /// Null if the player has none.
  const Question* oldestOf(Ref player) const {
    const auto found = byPlayer_.find(player);
    return found == byPlayer_.end() ? nullptr : &found->second.front();
  }
  Question& oldest(Ref player) { return byPlayer_.at(player).front(); }

  void add(Question question) { byPlayer_[question.player()].push_back(std::move(question)); }
  void dropOldest(Ref player) {
    byPlayer_.at(player).pop_front();
    if (byPlayer_.at(player).empty()) byPlayer_.erase(player);
  }

 private:
  ByPlayer byPlayer_;
};

}  // namespace pbml::vm
