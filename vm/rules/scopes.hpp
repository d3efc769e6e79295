#pragma once

#include "vm/rules/listeners.hpp"
#include "vm/rules/votes.hpp"

namespace pbml::vm {

struct ScopesLinks {
  GameState& state_;
  Votes& votes_;
  Listeners& listeners_;
};

/// Makes the members of a class body or a state count for an object, or stop counting. Everything that lists active
/// members is told here, which is why an inactive state costs nothing.
class Scopes : NotCopied<ScopesLinks> {
 public:
  Scopes(GameState& state, Votes& votes, Listeners& listeners) : NotCopied(state, votes, listeners) {}

  void open(Ref object, StateId state);
  void close(Ref object, StateId state);
  /// The live object's ancestors or owner have changed.
  void moved(Ref object);

  /// Calls `visit` with `kNone` for the class body, and with each of the object's active states.
  template <typename Visit>
  void forEachActive(Ref object, Visit visit) const {
    visit(kNone);
    const std::vector<ScopePlan>& scopes = state_.linked.classes[state_.world.classOf(object)].scopes;
    for (StateId state = 0; state + 1 < scopes.size(); ++state) {
      if (state_.world.at(scopes[state + 1].column, object) != 0) visit(state);
    }
  }
};

}  // namespace pbml::vm
