#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "vm/link/image.hpp"
#include "vm/options.hpp"
#include "vm/schedule/order.hpp"
#include "vm/schedule/profile.hpp"
#include "vm/step_budget.hpp"
#include "vm/test_driver.hpp"
#include "vm/value/memory.hpp"
#include "vm/world/effect_records.hpp"
#include "vm/world/viewpoint.hpp"
#include "vm/world/world.hpp"

namespace pbml::vm {

class Trials;
class Witness;
struct Moment;

/// All that a game must keep besides its objects and their fields. Lists are in an order that equal games share.
struct Checkpoint {
  Progress progress;
  int64_t nextId = 0;
  std::vector<SavedVote> votes;
  EffectRecords effects;
  /// By player, and then oldest first.
  std::vector<Question> questions;
};

/// A game in memory. Whatever runs code throws `Fault` on a run-time error; unless the code was pure, the game is then
/// fit only to be destroyed.
class Game {
 public:
  /// Empty until `setUp` or `restore`. The image must outlive it, and may serve many games on many threads.
  Game(const Image& image, const GameOptions& options);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game();

  // Copying. The game that is copied must be settled: no method of it is running, or one is calling its `OrderSource`.
  // It is only read, so several threads may copy it at once.

  /// A game that stands where this one does and shares nothing with it but the image, so another thread may run it.
  std::unique_ptr<Game> fork() const { return fork(optionsForFork()); }
  std::unique_ptr<Game> fork(const GameOptions& options) const;
  /// This game's seed and limits, on one thread, with nothing that watches it.
  GameOptions optionsForFork() const;
  /// Makes this game stand where another of the same image does, and keeps its own options. It reuses its memory, so
  /// it is the quicker way to make many copies one after another. Neither game may have thrown a `Fault`.
  void copyFrom(const Game& other);
  /// Changes the dice that are still to come.
  void reseed(const Seed& seed);
  /// Has the next commit evaluate every condition, as it does in a game that has been restored.
  void doubtConditions();
  /// For a copy: runs a player's method whose writes land without `enter`, `exit` or events.
  void imagine(Ref player, const Method& method);

  // Playing.

  /// Creates the world and the players, and settles.
  void setUp(std::span<const std::string> playerNames);
  /// Runs the next turn, or goes on with one that waits. False if it waits, for `progress().awaited()`.
  /// A test may have it stop just before a step, and go on from there at the next call.
  bool runTurn(OrderSource& orderSource, StepId stopBefore = kNone);
  /// Between turns: creates a late player, and settles.
  Ref join(std::string_view name);
  /// Puts a player out of the game, as `Game::removePlayer` in the rules does, and settles.
  void removePlayer(Ref player);

  void setMissedTurns(Ref player, int64_t turns);
  /// It must outlive the game, and is not copied with it.
  void setWitness(Witness* witness);
  /// Tells the host of an error that stops nothing, once for each place.
  void warn(const Diagnostic& diagnostic);

  // Trying orders.

  Trials& trials();
  /// Where the game stands, or if it is between turns, where the next begins.
  Moment comingMoment() const;
  /// Null unless the player is being asked one.
  const Question* questionFor(Ref player) const;
  /// The objects in that question's domains, seen or not. Ascending.
  std::vector<Ref> objectsOfferedTo(Ref player);

  // Reading.

  const Program& program() const;
  const Image& image() const;
  const World& world() const;
  const Progress& progress() const;
  const Limits& limits() const;
  Outbox& outbox();
  const Profile& profile() const;
  /// Roughly, the loop passes and calls that it has made. On one thread, the same play always adds the same.
  int64_t effort() const;
  /// Those still in, by seat.
  std::span<const Ref> players() const;
  /// As code reads it: a stat as modified, `owner` as inherited. A cell is borrowed until the game next changes.
  Slot read(Ref object, FieldId field);
  /// One key of a stat that is a map.
  Slot readKey(Ref object, FieldId stat, Slot key);
  /// Every effect that reaches the stat or that key of it, also those whose condition fails, by source id and then
  /// declaration.
  std::vector<FeltEffect> effectsOn(Ref object, FieldId stat, std::optional<Slot> key = std::nullopt);
  bool sees(Ref player, Ref object);
  /// All that they see, by class and then by id.
  std::vector<Ref> objectsInSight(Ref player);
  /// Of an object that the player sees.
  bool seesField(Ref player, Ref object, FieldId field);
  bool seesMethod(Ref player, Ref object, const Method& method);
  /// Null if the player sees the object's class.
  const Mask* maskOf(Ref player, Ref object);
  /// Calls a pure method or a bot, as the object's states answer it. A bot's random stream is keyed by its player, the
  /// game's progress and `ordinal`. Without a budget, the call has one of its own.
  Value call(Ref object, const Method& method, std::span<const Value> arguments = {}, uint64_t ordinal = 0,
             StepBudget* budget = nullptr);

  // Saving and restoring. The objects are read from `world()`, and put back with `World::restoreObject` and
  // `World::restoreField` before `restore` is called.

  Checkpoint checkpoint() const;
  World& worldToRestore();
  /// While the result lives, the objects and cells that this thread makes count as this game's.
  memory::AccountScope chargeMemory() const { return memory::AccountScope(account_.get()); }
  /// Throws `Fault` if the objects cannot be a game's: no `world`, or a family that is a cycle.
  void restore(Checkpoint checkpoint);
  /// In place of `restore`, for a game whose objects are what one player knows. It is then fit only for `call`.
  void restoreViewpoint(Progress progress, Viewpoint viewpoint);
  /// After restoring what other rules saved or a host edited: makes the devices in `missingDevices` (each an object
  /// and a field), leaves inner states whose outer one is not active, and settles, so that derived states catch up.
  /// Then it runs the `upgrade` blocks that are new to the game.
  void reconcile(std::span<const std::pair<Ref, FieldId>> missingDevices = {});

  // Testing.

  /// After `setUp`. A failed assertion is a `Fault`.
  void runTest(const Test& test, TestDriver& driver);
  /// Runs one phase, beginning a turn unless an earlier call has. `runTurn` then runs that turn from its first phase.
  /// The source must not make the game wait.
  void runPhase(PhaseId phase, OrderSource& orderSource);

 private:
  struct Parts;
  std::shared_ptr<memory::Account> account_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace pbml::vm
