#include "vm/game.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "vm/interp/stats.hpp"
#include "vm/interp/visibility.hpp"
#include "vm/rules/requests.hpp"
#include "vm/schedule/seating.hpp"
#include "vm/schedule/trials.hpp"
#include "vm/schedule/turn.hpp"
#include "vm/value/string.hpp"
#include "vm/world/scrubber.hpp"

namespace pbml::vm {

/// A game is copied by the default assignment of these; see `NotCopied`.
struct Game::Parts {
  Parts(const Image& loaded, const GameOptions& options)
      : image(&loaded),
        state(loaded, options),
        threads(options.observer != nullptr || options.actorOrder != 0 ? 1 : options.jobs),
        votes(state),
        wave(state, threads, votes, profiled()),
        settler(state, threads, votes, wave, profiled()),
        orders(state, wave, profiled()),
        asker(loaded, state, wave, settler, orders),
        trials(state, wave, settler),
        turn(state, votes, wave, settler, orders, asker) {}

  Profile* profiled() { return state.options.profile ? &profile : nullptr; }

  /// Runs what changes the game. On a fault it sends on what was printed before, and says when in the game it was.
  template <typename Work>
  auto play(Work work) {
    try {
      try {
        return wave.abandonIfThrows(work);
      } catch (const std::bad_alloc&) {
        throw memory::machineIsFull();
      }
    } catch (Fault& fault) {
      fault.diagnostic().notes.push_back({{}, when()});
      throw;
    }
  }

  std::string when() const {
    const Progress& now = state.progress;
    if (now.step == kNone && turn.isOpen()) return fmt::format("at the start of turn {}", now.turn);
    if (now.step == kNone) return now.turn == 0 ? "in set-up" : fmt::format("after turn {}", now.turn);
    return fmt::format("in turn {}, step {}, round {}", now.turn, state.program.steps[now.step].name, now.round);
  }

  Ref createPlayer(std::string_view name) {
    const Value text = Value::cell(makeString(name));
    const Slot value = text.slot();
    return state.immediates.create(kPlayerClass, std::array{kPlayerNameField}, &value);
  }

  void hideIds(int64_t firstHidden) {
    if (!state.program.hidesIds()) return;
    state.world.hideIds(firstHidden,
                        RandomStream(state.options.seed, state.program, state.progress, {0, "hidden id"}).next());
  }

  void runNewUpgrades() {
    for (const UpgradeBlock& upgrade : state.program.upgrades) {
      if (!state.progress.upgrades.insert(upgrade.title).second) continue;
      settler.runBlock(state.linked.routines[upgrade.function], state.linked.layout.worldRef());
      if (!state.progress.waiting()) turn.comeToRest();
    }
  }

  void settleBetweenTurns() {
    if (state.progress.waiting()) return settler.settle();
    seatPlayers(state);
    settler.settle();
    turn.comeToRest();
  }

  ColumnId columnOf(Ref object, FieldId field) const {
    return state.linked.layout[state.world.classOf(object)].column(field);
  }

  const Image* image;
  GameState state;
  NotCopied<Profile> profile;
  NotCopied<Threads> threads;
  Votes votes;
  NotCopied<Wave> wave;
  Settler settler;
  NotCopied<OrderRunner> orders;
  NotCopied<Asker> asker;
  NotCopied<Trials> trials;
  Turn turn;
};

Game::Game(const Image& image, const GameOptions& options) : account_(std::make_shared<memory::Account>()) {
  PBML_ASSERT(!image.linked().options.constantsOnly, "A game's image has all its code.");
  const auto charged = chargeMemory();
  parts_ = std::make_unique<Parts>(image, options);
}

Game::~Game() {
  const auto charged = chargeMemory();
  parts_.reset();
}

std::unique_ptr<Game> Game::fork(const GameOptions& options) const {
  auto copy = std::make_unique<Game>(image(), options);
  copy->copyFrom(*this);
  return copy;
}

GameOptions Game::optionsForFork() const {
  const GameOptions& options = parts_->state.options;
  return {.seed = options.seed, .limits = options.limits};
}

void Game::copyFrom(const Game& other) {
  PBML_ASSERT(this != &other && parts_->image == other.parts_->image, "A game copies another of the same image.");
  PBML_ASSERT(!parts_->state.world.pinned, "A game is not replaced under a running test.");
  const auto charged = chargeMemory();
  try {
    const CellCopier copier;
    *parts_ = *other.parts_;
  } catch (const std::bad_alloc&) {
    throw memory::machineIsFull();
  }
  GameState& state = parts_->state;
  // The test that pins the original's cells holds none of the copy's.
  state.world.pinned = false;
  state.world.dropRetired();
  state.effects.observe(state.options.observer);
}

void Game::reseed(const Seed& seed) { parts_->state.options.seed = seed; }

void Game::doubtConditions() { parts_->state.doubtsConditions = true; }

void Game::imagine(Ref player, const Method& method) {
  const auto charged = chargeMemory();
  const GameState& state = parts_->state;
  const Routine& routine = state.linked.dispatchOf(kPlayerClass, method).select(state.world.columns(), player);
  parts_->play([&] { parts_->settler.runUnnoticed(routine, player); });
}

void Game::setUp(std::span<const std::string> playerNames) {
  const auto charged = chargeMemory();
  parts_->play([&] {
    Immediates& immediates = parts_->state.immediates;
    parts_->state.effects.observe(parts_->state.options.observer);
    immediates.create(kWorldClass, {}, nullptr);
    parts_->hideIds(std::ssize(playerNames) + 1);
    for (const UpgradeBlock& upgrade : program().upgrades) parts_->state.progress.upgrades.insert(upgrade.title);
    for (const std::string& name : playerNames) parts_->createPlayer(name);
    for (size_t i = 0; i <= playerNames.size(); ++i) immediates.createDevices(immediates.born[i]);
    parts_->settleBetweenTurns();
  });
}

bool Game::runTurn(OrderSource& orderSource, StepId stopBefore) {
  const auto charged = chargeMemory();
  const auto run = [&] { return parts_->turn.run(orderSource, stopBefore); };
  return parts_->state.testDriver == nullptr ? parts_->play(run) : parts_->wave.abandonIfThrows(run);
}

void Game::runPhase(PhaseId phase, OrderSource& orderSource) {
  const auto charged = chargeMemory();
  parts_->wave.abandonIfThrows([&] { parts_->turn.runOnePhase(phase, orderSource); });
}

Ref Game::join(std::string_view name) {
  const auto charged = chargeMemory();
  return parts_->play([&] {
    const Ref player = parts_->createPlayer(name);
    parts_->state.immediates.createDevices(player);
    parts_->settleBetweenTurns();
    return player;
  });
}

void Game::removePlayer(Ref player) {
  const auto charged = chargeMemory();
  insertSorted(parts_->state.progress.leaving, player);
  reconcile();
}

void Game::setMissedTurns(Ref player, int64_t turns) {
  std::map<Ref, int64_t>& missed = parts_->state.progress.missedTurns;
  missed.erase(player);
  if (turns != 0) missed[player] = turns;
}

void Game::setWitness(Witness* witness) { parts_->state.witness = witness; }

void Game::warn(const Diagnostic& diagnostic) { parts_->state.warn(diagnostic); }

Trials& Game::trials() { return parts_->trials; }

Moment Game::comingMoment() const {
  const Progress& now = progress();
  if (parts_->turn.isOpen()) return {now.turn, now.step, now.round, now.activePlayer, now.priorityHolder};
  return {now.turn + 1, kNone, 0, nextActivePlayer(parts_->state)};
}

const Question* Game::questionFor(Ref player) const { return parts_->state.openQuestion(player); }

std::vector<Ref> Game::objectsOfferedTo(Ref player) {
  const auto charged = chargeMemory();
  const Question* question = questionFor(player);
  return question == nullptr || !world().isLive(question->subject) ? std::vector<Ref>()
                                                                   : parts_->asker.objectsOffered(*question);
}

const Program& Game::program() const { return parts_->state.program; }
const Image& Game::image() const { return *parts_->image; }
const World& Game::world() const { return parts_->state.world; }
const Progress& Game::progress() const { return parts_->state.progress; }
const Limits& Game::limits() const { return parts_->state.options.limits; }
Outbox& Game::outbox() { return parts_->state.outbox; }
const Profile& Game::profile() const { return parts_->profile; }
int64_t Game::effort() const { return parts_->wave.machine().effort; }

std::span<const Ref> Game::players() const { return playersIn(parts_->state); }

Slot Game::read(Ref object, FieldId field) {
  const auto charged = chargeMemory();
  Machine& machine = parts_->wave.machine();
  return machine.withCalls([&] { return readField(machine, parts_->columnOf(object, field), object); });
}

Slot Game::readKey(Ref object, FieldId stat, Slot key) {
  const auto charged = chargeMemory();
  Machine& machine = parts_->wave.machine();
  return machine.withCalls([&] { return readStatValue(machine, parts_->columnOf(object, stat), object, key); });
}

std::vector<FeltEffect> Game::effectsOn(Ref object, FieldId stat, std::optional<Slot> key) {
  const auto charged = chargeMemory();
  Machine& machine = parts_->wave.machine();
  std::vector<FeltEffect> effects;
  machine.withCalls([&] { listEffects(machine, parts_->columnOf(object, stat), object, key, effects); });
  sortEffects(effects);
  return effects;
}

bool Game::sees(Ref player, Ref object) {
  const auto charged = chargeMemory();
  Machine& machine = parts_->wave.machine();
  return machine.withCalls([&] { return vm::sees(machine, player, object); });
}

std::vector<Ref> Game::objectsInSight(Ref player) {
  const auto charged = chargeMemory();
  Machine& machine = parts_->wave.machine();
  return machine.withCalls([&] { return vm::objectsInSight(machine, player); });
}

bool Game::seesField(Ref player, Ref object, FieldId field) {
  const auto charged = chargeMemory();
  Machine& machine = parts_->wave.machine();
  return machine.withCalls([&] { return vm::seesField(machine, player, object, field); });
}

bool Game::seesMethod(Ref player, Ref object, const Method& method) {
  const auto charged = chargeMemory();
  Machine& machine = parts_->wave.machine();
  return machine.withCalls([&] { return vm::seesMethod(machine, player, object, method); });
}

const Mask* Game::maskOf(Ref player, Ref object) {
  const auto charged = chargeMemory();
  Machine& machine = parts_->wave.machine();
  return machine.withCalls([&] { return vm::maskOf(machine, player, object); });
}

Value Game::call(Ref object, const Method& method, std::span<const Value> arguments, uint64_t ordinal,
                 StepBudget* budget) {
  const auto charged = chargeMemory();
  const GameState& state = parts_->state;
  const Routine& routine =
      state.linked.dispatchOf(state.world.classOf(object), method).select(state.world.columns(), object);
  fmt::basic_memory_buffer<Slot, 4> values;
  values.push_back(object);
  for (const Value& argument : arguments) values.push_back(argument.slot());
  Machine& machine = parts_->wave.machine();
  machine.nameActors(method.name, ordinal);
  return Value::of(machine.evaluate(routine, {values.data(), values.size()}, budget),
                   state.program.types[routine.source->result].onHeap());
}

Checkpoint Game::checkpoint() const {
  const GameState& state = parts_->state;
  Checkpoint checkpoint{state.progress, state.world.nextId, parts_->votes.save(), state.effects.save(), {}};
  const auto charged = chargeMemory();
  for (const auto& [player, questions] : state.questions.byPlayer()) {
    for (const Question& question : questions) {
      if (state.world.isLive(question.subject))
        scrubArguments(state.linked, state.world, checkpoint.questions.emplace_back(question));
    }
  }
  return checkpoint;
}

World& Game::worldToRestore() { return parts_->state.world; }

void Game::restore(Checkpoint checkpoint) {
  const auto charged = chargeMemory();
  GameState& state = parts_->state;
  const std::span<const Ref> worlds = state.world.live(kWorldClass);
  if (worlds.size() != 1 || worlds.front() != state.linked.layout.worldRef()) {
    throw Fault(Code::UnknownName, "a game must have exactly one World, with id 0");
  }
  state.progress = std::move(checkpoint.progress);
  state.world.nextId = checkpoint.nextId;
  // The rules, or objects that a host has added, may be new to this.
  parts_->hideIds(checkpoint.nextId);
  // Those who are leaving are in until the phase ends.
  std::vector<Ref> leaving = std::exchange(state.progress.leaving, {});
  seatPlayers(state);
  state.progress.leaving = std::move(leaving);
  parts_->settler.resume();
  state.effects.restore(checkpoint.effects);
  parts_->settler.expandEffects();
  for (Question& question : checkpoint.questions) state.questions.add(std::move(question));
  state.effects.observe(state.options.observer);
  parts_->votes.restore(checkpoint.votes);
}

void Game::restoreViewpoint(Progress progress, Viewpoint viewpoint) {
  const auto charged = chargeMemory();
  GameState& state = parts_->state;
  state.progress = std::move(progress);
  state.viewpoint = std::make_shared<const Viewpoint>(std::move(viewpoint));
  seatPlayers(state);
  parts_->settler.findFamilies();
  // An owner that is kept from the player is not to be guessed from the parent's.
  for (ClassId type = 0; type < state.linked.classes.size(); ++type) {
    for (const Ref object : state.world.live(type)) {
      if (type != kPlayerClass)
        state.world.at(state.linked.layout[type].effectiveOwner, object) = state.world.stored(object, kOwnerField);
    }
  }
}

void Game::reconcile(std::span<const std::pair<Ref, FieldId>> missingDevices) {
  const auto charged = chargeMemory();
  parts_->play([&] {
    for (const auto& [parent, field] : missingDevices) {
      for (const Device& device : world().declarationOf(parent).devices) {
        if (device.field == field) parts_->state.immediates.createDevice(parent, device);
      }
    }
    const int64_t wave = progress().wave;
    parts_->state.isReconciling = true;
    parts_->settleBetweenTurns();
    parts_->runNewUpgrades();
    parts_->state.isReconciling = false;
    // A lone commit ran no code. Counting it would shift the dice of a turn that waits.
    if (progress().wave == wave + 1) parts_->state.progress.wave = wave;
  });
}

void Game::runTest(const Test& test, TestDriver& driver) {
  const auto charged = chargeMemory();
  GameState& state = parts_->state;
  Wave& wave = parts_->wave;
  // The test waits in the middle of a call while the game's own machine runs the turn.
  Machine tester(state);
  tester.usePrivateStack();
  uint64_t stretch = 0;
  const auto beginStretch = [&] {
    tester.useJournal(&wave.journal());
    tester.nameActors(test.name, stretch++);
    tester.beginActor(state.linked.layout.worldRef(), Ballot::NotAllowed);
  };
  state.world.pinned = true;
  state.testDriver = &driver;
  state.settleForTest = [&] {
    tester.useJournal(nullptr);
    parts_->settler.settle();
    beginStretch();
  };
  beginStretch();
  const bool failed = tester.run(state.linked.routines[test.function], state.options.limits.steps) == kFailed;
  state.settleForTest = nullptr;
  wave.flushOutput();
  if (!failed) return;
  Fault fault = tester.takeFault();
  if (state.progress.step != kNone) fault.diagnostic().notes.push_back({{}, parts_->when()});
  throw Fault(std::move(fault));
}

}  // namespace pbml::vm
