#pragma once

#include <span>
#include "vm/commit/lane_merge.hpp"
#include "vm/rules/agenda.hpp"
#include "vm/rules/referrers.hpp"
#include "vm/rules/scopes.hpp"

namespace pbml::vm {

struct StatesLinks {
  GameState& state_;
  Scopes& scopes_;
  Agenda& agenda_;
};

/// Keeps inner states within their outer ones, and derived states true to their conditions.
class States : NotCopied<StatesLinks> {
 public:
  States(GameState& state, Scopes& scopes, Agenda& agenda)
      : NotCopied(state, scopes, agenda), referrers_(state.linked.conditions.size()) {}

  /// Carries out what the merge has written to states.
  void applyWrites(std::span<const Change> changes);
  /// Evaluates the conditions that are due and flips their states together, until none changes.
  void followConditions(Machine& machine);

 private:
  struct Flip {
    Ref object;
    uint32_t condition;
    bool active;
  };

  void applyWritesTo(Ref object, std::span<const Change> writes);
  void readClocks();
  void evaluate(Machine& machine, uint32_t condition, std::span<const Ref> objects);
  /// Also enters the `initial` states within it, or leaves all within it.
  void flip(Ref object, StateId state, bool active);
  /// The state's column has its new value.
  void noteFlip(Ref object, StateId state, bool active);
  Fault neverSettles(std::span<const Flip> latest) const;

  /// By condition.
  std::vector<Referrers> referrers_;
  Buffer<Change> writes_;
  Buffer<Flip> flips_;
  /// Of one object's states, by id.
  std::vector<uint8_t> wasActive_;
  std::vector<uint8_t> written_;
};

}  // namespace pbml::vm
