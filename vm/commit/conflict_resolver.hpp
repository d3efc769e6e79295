#pragma once

#include <vector>

#include <span>
#include "vm/world/game_state.hpp"

namespace pbml::vm {

/// One actor's last `set` of an attribute or a part of one.
struct CompetingSet {
  Slot value = 0;
  Span span;
};

/// What is being written.
struct Target {
  /// `kNone` for the choice of the next active player.
  ColumnId column = kNone;
  Ref object = kNull;
  std::span<const Slot> path = {};
};

/// `Ship#7.cargo[2]`.
std::string describe(const GameState& state, const Target& target);

/// Whether a lot decides between different values of this kind. Otherwise the greatest wins.
constexpr bool conflictIsDrawn(TypeKind kind) { return kind == TypeKind::Object || kind > TypeKind::String; }

/// Decides between actors that set one thing to different values, in a way that does not depend on their order.
/// It keeps its warnings to itself, so that several can work at once.
class ConflictResolver {
 public:
  explicit ConflictResolver(const GameState& state) : state_(state) {}

  /// It reorders the sets.
  Slot choose(const Target& target, TypeId type, std::vector<CompetingSet>& sets);
  void warnOfConflict(const std::string& message, Span winner, Span loser);
  bool wouldWarn(Span winner, Span loser) const;

  /// Passes its warnings on and forgets them.
  void report(GameState& state);
  void forget() { warnings_.clear(); }

 private:
  const GameState& state_;
  std::vector<Diagnostic> warnings_;
};

}  // namespace pbml::vm
