#include "vm/rules/votes.hpp"

#include <algorithm>

namespace pbml::vm {

Votes::Roster& Votes::begin(const HandlerPlan& handler) {
  Roster& roster = rosters_[handler.id];
  if (std::exchange(roster.begun, true)) return roster;
  begun_.push_back(&handler);
  const std::span<const Ref> members = state_.world.members(handler.type, handler.state);
  roster.called.assign(members);
  roster.ballots.clear();
  if (!members.empty()) roster.ballots.growTo(state_.world.rowCount(handler.type), kNoVote);
  return roster;
}

std::span<const Ref> Votes::roster(const HandlerPlan& handler) {
  Roster& roster = begin(handler);
  const Ballot* const votes = roster.ballots.begin();
  if (std::exchange(roster.lostMembers, false)) {
    return roster.called.list(
        [&](Ref object) { return votes[rowOf(object)] != Ballot::Done && canRun(handler, object); });
  }
  return roster.called.list([&](Ref object) { return votes[rowOf(object)] != Ballot::Done; });
}

void Votes::noteArrival(const HandlerPlan& handler, Ref object) {
  Roster& roster = rosters_[handler.id];
  if (!roster.begun) return;
  roster.ballots.growTo(state_.world.rowCount(handler.type), kNoVote);
  if (roster.ballots[rowOf(object)] != Ballot::Done) roster.called.join(object);
}

void Votes::forgetObject(Ref object) {
  for (const ScopePlan& scope : state_.linked.classes[state_.world.classOf(object)].scopes) {
    for (const HandlerPlan* handler : scope.handlers) {
      const Buffer<Ballot>& votes = rosters_[handler->id].ballots;
      if (rowOf(object) < votes.size()) votes[rowOf(object)] = kNoVote;
    }
  }
}

std::vector<std::pair<const HandlerPlan*, Ref>> Votes::askingAgain(size_t most) {
  std::vector<std::pair<const HandlerPlan*, Ref>> askers;
  for (const HandlerPlan* handler : begun_) {
    if (!rosters_[handler->id].mayAskAgain) continue;
    for (const Ref object : roster(*handler)) {
      if (ballots(*handler)[rowOf(object)] == Ballot::Again) askers.emplace_back(handler, object);
      if (askers.size() == most) return askers;
    }
  }
  return askers;
}

void Votes::endPhase() {
  for (const HandlerPlan* handler : begun_) {
    Roster& roster = rosters_[handler->id];
    roster.begun = roster.mayAskAgain = roster.lostMembers = false;
  }
  begun_.clear();
}

std::vector<SavedVote> Votes::save() const {
  std::vector<SavedVote> votes;
  for (const HandlerPlan& handler : state_.linked.handlers) {
    const Roster& roster = rosters_[handler.id];
    if (!roster.begun) continue;
    for (const Ref object : state_.world.live(handler.type)) {
      const Ballot ballot = rowOf(object) < roster.ballots.size() ? roster.ballots[rowOf(object)] : kNoVote;
      if (ballot != kNoVote) votes.push_back({object, handler.index, static_cast<Vote>(ballot)});
    }
  }
  return votes;
}

void Votes::restore(const std::vector<SavedVote>& votes) {
  const std::deque<HandlerPlan>& handlers = state_.linked.handlers;
  for (const SavedVote& saved : votes) {
    const std::pair wanted(state_.world.classOf(saved.object), saved.handler);
    const HandlerPlan& handler = *std::partition_point(handlers.begin(), handlers.end(), [&](const HandlerPlan& plan) {
      return std::pair(plan.type, plan.index) < wanted;
    });
    begin(handler).ballots.growTo(state_.world.rowCount(handler.type), kNoVote);
    ballots(handler)[rowOf(saved.object)] = static_cast<Ballot>(saved.vote);
    noteBallots(handler, ballotBit(static_cast<Ballot>(saved.vote)));
  }
}

}  // namespace pbml::vm
