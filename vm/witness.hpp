#pragma once

#include <optional>
#include <span>
#include <string>

#include "vm/value/slot.hpp"

namespace pbml::vm {

/// Keeps the players' memories for a game. When it is called, it may read the game and call pure methods.
class Witness {
 public:
  virtual ~Witness() = default;

  /// How the player last knew a live object that they do not see, as in `bob's Uruk (7)`; nothing if they do not.
  virtual std::optional<std::string> recall(Ref player, Ref object) = 0;
  /// For `Game::show`, at the end of the commit.
  virtual void show(Ref player, Ref object) = 0;
  /// After a commit's writes and before its deaths.
  virtual void aboutToDie(Ref object) = 0;
  /// For `Game::renumber`, while the object still has its old number.
  virtual void erase(Ref object) = 0;
};

}  // namespace pbml::vm
