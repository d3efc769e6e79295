#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "vm/link/image.hpp"
#include "vm/options.hpp"
#include "vm/schedule/order.hpp"
#include "vm/schedule/profile.hpp"
#include "vm/test_driver.hpp"
#include "vm/world/effect_records.hpp"
#include "vm/world/world.hpp"

namespace pbml::vm {

/// All that a game must keep besides its objects and their fields. Lists are in an order that equal games share.
struct Checkpoint {
  Progress progress;
  int64_t nextId = 0;
  std::vector<SavedVote> votes;
  EffectRecords effects;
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

  // Playing.

  /// Creates the world and the players, and settles.
  void setUp(std::span<const std::string> playerNames);
  /// Runs the next turn, or goes on with one that waits. False if it waits, for `progress().priorityHolder`.
  bool runTurn(OrderSource& orderSource);
  /// Between turns: creates a late player, and settles.
  Ref join(std::string_view name);
  /// Runs orders as one actor, each in whatever step it has, sets their verdicts, and keeps nothing else.
  void preview(Ref player, std::span<Order* const> orders);

  // Reading.

  const Program& program() const;
  const Image& image() const;
  const World& world() const;
  const Progress& progress() const;
  Outbox& outbox();
  const Profile& profile() const;
  /// Those still in, by seat.
  std::span<const Ref> players() const;
  /// As code reads it: a stat as modified, `owner` as inherited. A cell is borrowed until the game next changes.
  Slot read(Ref object, FieldId field);
  /// Every effect that reaches the stat, also those whose condition fails, by source id and then declaration.
  std::vector<FeltEffect> effectsOn(Ref object, FieldId stat);
  bool sees(Ref player, Ref object);
  /// Of an object that the player sees.
  bool seesField(Ref player, Ref object, FieldId field);
  /// Calls a pure method or a bot, as the object's states answer it. A bot's random stream is keyed by its player, the
  /// game's progress and `ordinal`.
  Value call(Ref object, const Method& method, std::span<const Value> arguments = {}, uint64_t ordinal = 0);

  // Saving and restoring. The objects are read from `world()`, and put back with `World::restoreObject` and
  // `World::restoreField` before `restore` is called.

  Checkpoint checkpoint() const;
  World& worldToRestore();
  /// Throws `Fault` if the objects cannot be a game's: no `world`, or a family that is a cycle.
  void restore(Checkpoint checkpoint);
  /// After restoring what other rules saved or a host edited: makes the devices in `missingDevices` (each an object
  /// and a field), leaves inner states whose outer one is not active, and settles, so that derived states catch up.
  void reconcile(std::span<const std::pair<Ref, FieldId>> missingDevices = {});

  // Testing.

  /// After `setUp`. A failed assertion is a `Fault`.
  void runTest(const Test& test, TestDriver& driver);
  /// Runs one phase, beginning a turn unless an earlier call has. `runTurn` then runs that turn from its first phase.
  /// The source must not make the game wait.
  void runPhase(PhaseId phase, OrderSource& orderSource);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace pbml::vm
