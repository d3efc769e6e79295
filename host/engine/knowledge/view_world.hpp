#pragma once

#include <functional>
#include <vector>

#include <span>
#include "host/engine/knowledge/shown.hpp"
#include "host/engine/rules/rules.hpp"
#include "vm/game.hpp"
#include "vm/value/view.hpp"

namespace pbml::host {

/// A game made from one player's `Sight` and nothing else, in which their views run. So a view cannot learn what their
/// report does not hold. Its objects' ids are the numbers that the player sees.
class ViewWorld {
 public:
  /// It takes from `real` only the seed, the limits and where the turn stands.
  ViewWorld(const Rules& rules, const vm::Game& real, vm::Ref player, const Sight& sight);

  const Program& program() const { return game_.program(); }
  const vm::World& world() const { return game_.world(); }
  /// Calls a method of the player. Throws `vm::Fault`, after which others may still be called.
  vm::Value call(std::string_view method, std::span<const vm::Value> arguments = {}, uint64_t ordinal = 0);

 private:
  vm::Game game_;
  vm::Ref viewer_ = vm::kNull;
};

/// A copy of a value for another game of the same types, in which `translate` finds each object.
vm::Value copyAcross(vm::ValueView value, const std::function<vm::Ref(vm::Ref)>& translate);

}  // namespace pbml::host
