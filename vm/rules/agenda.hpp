#pragma once

#include <vector>

#include "vm/rules/call.hpp"
#include "vm/world/game_state.hpp"

namespace pbml::vm {

/// The objects that may be due an `enter` or an `exit`. Whether a block is due is decided when the wave comes, by
/// comparing each state with what has been announced of it, so one that came and went in between runs neither.
class Agenda : NotCopied<StateLink> {
 public:
  explicit Agenda(GameState& state) : NotCopied(state), entering_(state), leaving_(state) {}

  void mayEnter(Ref object) { entering_.add(state_.world.classOf(object), object); }
  void mayExit(Ref object) { leaving_.add(state_.world.classOf(object), object); }

  void takeExits(Calls& calls);
  /// Says whether new objects were among them, whose conditions the next commit must then evaluate.
  bool takeEnters(Calls& calls);

 private:
  class ByClass {
   public:
    explicit ByClass(const GameState& state) : objects_(state.linked.classes.size()) {}

    void add(ClassId type, Ref object);
    /// Calls `visit(class, objects)` in canonical order, and forgets them.
    template <typename Visit>
    void drain(Visit visit);

   private:
    std::vector<Buffer<Ref>> objects_;
    std::vector<ClassId> classes_;
  };

  bool hasEntered(const ScopePlan& scope, Ref object) const;
  /// Notes that the object's `enter`s have been due, and says whether it is a new one.
  bool announce(const ClassPlan& plan, Ref object);

  ByClass entering_;
  ByClass leaving_;
};

}  // namespace pbml::vm
