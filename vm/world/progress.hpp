#pragma once

#include <array>
#include <string>
#include <vector>

#include <map>
#include <set>
#include "core/program/code.hpp"
#include "vm/value/slot.hpp"

namespace pbml::vm {

struct Order;

using Seed = std::array<uint8_t, 32>;

/// What `Game::alias` has named. It keeps its meaning when the object is gone.
struct Alias {
  Ref object = kNull;
  ClassId type = kNone;
  int64_t number = 0;
};

/// Where a game stands. Lists of players and phases are ascending.
struct Progress {
  /// The latest turn to have begun.
  int64_t turn = 0;
  /// `kNone` between turns, when the round and the wave are 0.
  StepId step = kNone;
  int64_t round = 0;
  /// Counts the waves of the step in this round.
  int64_t wave = 0;

  Ref activePlayer = kNull;
  /// From `Game::setActivePlayer`.
  Ref nextActivePlayer = kNull;

  /// Not null exactly while priority is being passed.
  Ref priorityHolder = kNull;
  int64_t passesInARow = 0;
  int64_t priorityOrders = 0;
  /// Who has not passed since another's order in this phase.
  std::vector<Ref> provoked;
  /// Who has not passed since `Game::ask`.
  std::vector<Ref> asked;

  std::vector<PhaseId> skippedPhases;
  /// Players to be removed when the phase ends.
  std::vector<Ref> leaving;
  std::vector<Ref> removed;
  /// `Game::end` has been called; the game is over once the turn is.
  bool ending = false;
  std::vector<Ref> winners;

  /// Each player's oldest question is open. Before a turn's first step, `step` is then still `kNone`.
  bool asking = false;
  /// Those who have yet to answer.
  std::vector<Ref> awaitedAnswers;

  /// By player and the name's key, until the turn ends.
  std::map<std::pair<Ref, std::string>, Alias> aliases;
  /// By player, of those who have missed any. The host counts them.
  std::map<Ref, int64_t> missedTurns;
  /// The titles of the `upgrade` blocks that have run, or that the game began with.
  std::set<std::string> upgrades;

  bool waiting() const { return priorityHolder != kNull || asking; }
  /// Those for whom it is waiting.
  std::vector<Ref> awaited() const {
    return asking || priorityHolder == kNull ? awaitedAnswers : std::vector{priorityHolder};
  }
  /// Whether the turn that waits is past the step's orders.
  bool hasRun(StepId other) const { return waiting() && step != kNone && other <= step; }
  bool over() const { return ending && step == kNone && !asking; }
};

/// The vote of one object's handler in the phase in which a game waits.
struct SavedVote {
  Ref object = kNull;
  /// Among its class's handlers.
  uint32_t handler = 0;
  Vote vote = Vote::Done;
};

/// What the rules have said to the players and to `pbml sim`, in canonical order. The host empties it.
struct Outbox {
  struct Message {
    /// Null for everyone.
    Ref player = kNull;
    std::string heading;
    std::string text;
  };
  struct Reply {
    Ref player = kNull;
    int64_t line = 0;
    std::string text;
    /// The order that was running, if any. It tells a standing order from a new one on the same line.
    const Order* order = nullptr;
  };
  struct Record {
    std::string name;
    double value = 0;
  };

  std::vector<Message> messages;
  std::vector<Reply> replies;
  std::vector<Record> records;
};

}  // namespace pbml::vm
