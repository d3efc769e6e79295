#pragma once

#include <vector>

#include <unordered_map>
#include "host/engine/knowledge/observe.hpp"
#include "vm/witness.hpp"

namespace pbml::host {

/// Keeps each seat's memory of the objects that have remembered members.
class Memories : public vm::Witness {
 public:
  /// `botsRemember` says that the world's bot is a view. Any other reads the true world, and its orders use no memory.
  Memories(vm::Game& game, SessionState& state, bool botsRemember);

  /// For a game of which no report is made, in which only those whose orders may use it need a memory.
  void keepOnlyForOrders() { isOnlyForOrders_ = true; }

  Knower forReport(SeatId seat) const;
  Knower forOrders(SeatId seat) const;

  /// Notes what each player sees now, and forgets what they can see to be gone.
  void noteSight();
  /// After an upgrade: renames what the rules have renamed, and drops what they no longer remember.
  void fitToRules();

  std::optional<std::string> recall(vm::Ref player, vm::Ref object) override;
  void show(vm::Ref player, vm::Ref object) override;
  void aboutToDie(vm::Ref object) override;
  void erase(vm::Ref object) override;

 private:
  SeatId seatOf(vm::Ref player) const;
  bool remembersForOrders(SeatId seat) const { return botsRemember_ || !state_.seats[seat].bot; }
  bool keepsMemory(SeatId seat) const { return !isOnlyForOrders_ || remembersForOrders(seat); }
  void noteSightOf(SeatId seat, const std::unordered_map<int64_t, vm::Ref>& byNumber);
  void forget(SeatId seat, int64_t id);

  vm::Game& game_;
  SessionState& state_;
  bool botsRemember_;
  bool isOnlyForOrders_ = false;
  /// By class.
  std::vector<bool> isRemembered_;
};

/// The live objects by their numbers.
std::unordered_map<int64_t, vm::Ref> objectsByNumber(const vm::World& world);

}  // namespace pbml::host
