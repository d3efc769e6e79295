#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/engine/knowledge/observe.hpp"
#include "host/engine/orders/checked_order.hpp"
#include "host/engine/orders/order_error.hpp"
#include "host/engine/orders/sheet.hpp"
#include "host/engine/rules/rules.hpp"
#include "host/engine/state/state.hpp"
#include "vm/game.hpp"

namespace pbml::host {

class Memories;
class OrderBuilder;
class OrderDispatcher;
class Strategist;

struct Entrant {
  std::string name;
  bool bot = false;
};

/// Why a newcomer cannot have that name, or empty. A good name is also safe as a file's name.
std::string faultOfPlayerName(std::string_view name, std::span<const Seat> seated);
/// Gives the first such fault of those who are to begin a game.
std::string faultOfEntrants(std::span<const Entrant> entrants);
std::vector<std::string> botsAmong(std::span<const Entrant> entrants);

/// A game in memory, with its players and their orders. Whatever runs the rules throws `vm::Fault` on a run-time error,
/// after which the session is fit only to be destroyed.
class Session {
 public:
  /// Empty until `setUp` or `restore`. The rules must outlive it.
  Session(const Rules& rules, const vm::GameOptions& options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// A session that stands where this one does, as if it had been saved and restored, and that another thread may run.
  /// Orders that are handed in but not yet read stay behind. The turn may wait, but must not be running.
  std::unique_ptr<Session> fork() const { return fork(game_.optionsForFork()); }
  std::unique_ptr<Session> fork(const vm::GameOptions& options) const;

  /// Becomes a copy of a session of the same rules that is still empty, but for the seed. This keeps its memory, and so
  /// is the quicker way to play many games one after another.
  void restartFrom(const Session& empty, const vm::Seed& seed);

  /// The caller checks names with `faultOfEntrants`.
  void setUp(std::span<const Entrant> entrants);
  /// Goes on from a saved `state()`, once `game()` has been restored.
  void restore(SessionState state);
  /// `vm::Game::reconcile`, after `restore`. What the rules say meanwhile is added to the latest turn's messages.
  void reconcile(std::span<const std::pair<vm::Ref, FieldId>> missingDevices);
  /// Between turns. What the rules say meanwhile is added to the latest turn's messages.
  SeatId join(const Entrant& entrant);

  /// Keeps orders until the next `runTurn` reads them, in place of any handed in since the last one. They are no part
  /// of `state()` before that. Orders for a bot stand in for its own.
  void handIn(SeatId seat, OrderSheet sheet);
  /// Answers orders line by line, as far as can be told now, trying guards, domains and `preview` commands. Changes
  /// nothing. A line that is understood, but would be rejected as things now stand, is `Waiting` and has a reason.
  std::vector<CheckedOrder> check(SeatId seat, const OrderSheet& sheet, Checking checking = Checking::Verdicts);
  /// Opens the builder for the orders that could follow these.
  void openBuilder(OrderBuilder& builder, SeatId seat, const OrderSheet& chosen = {});
  /// The standing orders that the rules cannot understand, as after an upgrade, each with the reason.
  std::vector<OrderRecord> strandedOrders(SeatId seat);

  /// Runs the next turn, or goes on with the one that waits. False if it then waits. The game must not be over.
  /// Without a strategist, only `botOrders` plays for bots.
  bool runTurn(Strategist* strategist = nullptr);

  /// For `sim`, before `setUp`: nothing is kept for the sake of reports alone.
  void makeNoReports();

  // For `test` blocks.

  /// From now on, a player who must act and has no order left passes.
  void neverWait();
  /// See `vm::Game::runPhase`.
  void runPhase(PhaseId phase);
  /// See `vm::Game::runTurn`.
  void runUntil(StepId step);
  /// Brings `state()` up to date with what the rules have said outside a turn.
  void collectMessages();

  // Reading.

  /// The turn that orders are now for: the one that waits, or else the next.
  int64_t turnToOrder() const;
  bool isWaiting() const { return game_.progress().waiting(); }
  /// The name of the step in which the turn waits, or words for its start; otherwise empty.
  std::string waitingStep() const;
  /// Those who hold up a turn that waits.
  std::vector<SeatId> waitingFor() const;
  bool isOver() const { return game_.progress().over(); }
  /// False once they have been removed.
  bool isPlaying(SeatId seat) const;
  /// Whether they are playing, and the world's `mustOrder` does not excuse them.
  bool mustOrder(SeatId seat);
  /// The world's `turnName`, or empty.
  std::string turnName();
  /// All that the player knows.
  Sight sightOf(SeatId seat);
  Knower knower(SeatId seat) const;
  vm::Ref player(SeatId seat) const;
  /// Of a `Player` object.
  SeatId seatOf(vm::Ref player) const;

  const SessionState& state() const { return state_; }
  const std::vector<Seat>& seats() const { return state_.seats; }
  std::vector<std::string> namesOf(std::span<const SeatId> some) const;
  /// Of the latest `runTurn`.
  const std::vector<OrderError>& orderErrors() const;
  const Rules& rules() const { return rules_; }
  vm::Game& game() { return game_; }
  const vm::Game& game() const { return game_; }

 private:
  template <typename Run>
  void runOrders(Run run, Strategist* strategist = nullptr);

  const Rules& rules_;
  vm::Game game_;
  SessionState state_;
  std::unique_ptr<Memories> memories_;
  std::unique_ptr<OrderDispatcher> dispatcher_;
};

}  // namespace pbml::host
