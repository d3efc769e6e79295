#pragma once

#include <vector>

#include <span>
#include "vm/interp/machine.hpp"

namespace pbml::vm {

inline unsigned ballotBit(Ballot ballot) { return 1U << static_cast<unsigned>(ballot); }

/// Who is still to be called in this phase. A round costs in proportion to those called, not to those who are done.
class Votes : NotCopied<StateLink> {
 public:
  explicit Votes(GameState& state) : NotCopied(state), rosters_(state.linked.handlers.size()) {}

  /// The objects for which the handler must run now, by id.
  std::span<const Ref> roster(const HandlerPlan& handler);
  /// Where their votes go, by row.
  Ballot* ballots(const HandlerPlan& handler) const { return rosters_[handler.id].ballots.begin(); }
  /// Says which votes have been cast there: `ballotBit`s.
  void noteBallots(const HandlerPlan& handler, unsigned cast) {
    Roster& roster = rosters_[handler.id];
    if ((cast & ballotBit(Ballot::Done)) != 0) roster.called.noteDeparture();
    if ((cast & ballotBit(Ballot::Again)) != 0) roster.mayAskAgain = true;
  }
  /// An object has been destroyed, or has left the handler's state.
  void noteDeparture(const HandlerPlan& handler) {
    rosters_[handler.id].lostMembers = true;
    rosters_[handler.id].called.noteDeparture();
  }
  /// The object has become live, or has entered the handler's state.
  void noteArrival(const HandlerPlan& handler, Ref object);
  /// The object is destroyed, and its row must be clean for the next.
  void forgetObject(Ref object);

  /// Up to `most` of those who ask for another round.
  std::vector<std::pair<const HandlerPlan*, Ref>> askingAgain(size_t most);
  void endPhase();

  std::vector<SavedVote> save() const;
  void restore(const std::vector<SavedVote>& votes);

 private:
  /// Stands for a handler that has not yet run.
  static constexpr Ballot kNoVote = Ballot::NotAllowed;

  struct Roster {
    bool begun = false;
    bool mayAskAgain = false;
    bool lostMembers = false;
    Membership called;
    Buffer<Ballot> ballots;
  };

  Roster& begin(const HandlerPlan& handler);
  bool canRun(const HandlerPlan& handler, Ref object) const {
    return state_.world.isLive(object) && state_.world.inState(object, handler.state);
  }

  std::vector<Roster> rosters_;
  std::vector<const HandlerPlan*> begun_;
};

}  // namespace pbml::vm
