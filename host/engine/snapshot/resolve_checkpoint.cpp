#include <fmt/core.h>

#include <algorithm>

#include <fmt/format.h>
#include <span>
#include "host/engine/snapshot/checkpoint.hpp"
#include "host/engine/snapshot/errors.hpp"
#include "host/engine/snapshot/questions.hpp"

namespace pbml::snapshot {
namespace {

/// Far beyond any real game, and far from overflowing as the game counts on.
constexpr int64_t kMaxCounter = int64_t{1} << 60U;

int64_t checkedCounter(std::string_view name, int64_t value, int64_t least = 0, int64_t most = kMaxCounter) {
  if (value < least || value > most) {
    throw BadState(fmt::format("{}: {} is not between {} and {}", name, value, least, most));
  }
  return value;
}

template <typename Item>
void makeSet(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

class CheckpointResolver {
 public:
  CheckpointResolver(const vm::Game& game, const ObjectIndex& objects, const Matching& matching, Losses& losses)
      : image_(game.image()),
        world_(game.world()),
        program_(game.program()),
        objects_(objects),
        matching_(matching),
        losses_(losses) {}

  vm::Checkpoint resolve(const CheckpointRecord& record) {
    checkpoint_.nextId = checkedCounter("nextId", record.nextId, objects_.highestId() + 1, world_.layout().idLimit());
    checkpoint_.effects.latestMoment = checkedCounter("latestMoment", record.latestMoment);
    checkpoint_.progress.turn = checkedCounter("turn", record.turn);
    resolvePlayers(record.progress);
    resolvePlace(record.progress);
    if (checkpoint_.progress.step != kNone) {
      for (const VoteRecord& vote : record.votes) resolveVote(vote);
    }
    for (const ActivationRecord& activation : record.activations) resolveActivation(activation);
    for (const HomelessRecord& homeless : record.homelessEffects) resolveHomeless(homeless);
    resolveQuestions(record.questions);
    return std::move(checkpoint_);
  }

 private:
  vm::Ref player(std::string_view name, std::optional<int64_t> id) const {
    if (!id) return vm::kNull;
    const vm::Ref object = objects_.find(*id);
    if (object == vm::kNull || world_.classOf(object) != kPlayerClass) {
      throw BadState(fmt::format("{}: {} is not the id of a player", name, *id));
    }
    return object;
  }

  std::vector<vm::Ref> players(std::string_view name, const std::vector<int64_t>& ids) const {
    std::vector<vm::Ref> found;
    found.reserve(ids.size());
    for (const int64_t id : ids) found.push_back(player(name, id));
    makeSet(found);
    return found;
  }

  void resolvePlayers(const ProgressRecord& record) {
    vm::Progress& progress = checkpoint_.progress;
    progress.activePlayer = player("progress.activePlayer", record.activePlayer);
    progress.nextActivePlayer = player("progress.nextActivePlayer", record.nextActivePlayer);
    progress.priorityHolder = player("progress.priorityHolder", record.priorityHolder);
    progress.provoked = players("progress.provoked", record.provoked);
    progress.asked = players("progress.asked", record.asked);
    progress.leaving = players("progress.leaving", record.leaving);
    progress.removed = players("progress.removed", record.removed);
    progress.ending = record.ending;
    progress.winners = players("progress.winners", record.winners);
    progress.asking = record.asking;
    if (record.asking) progress.awaitedAnswers = players("progress.awaitedAnswers", record.awaitedAnswers);
    for (const AliasRecord& alias : record.aliases) {
      const vm::Ref object = alias.object ? objects_.find(*alias.object) : vm::kNull;
      const ClassId type = object == vm::kNull ? matching_.classOnceNamed(alias.className) : world_.classOf(object);
      if (type != kNone)
        progress.aliases[{player("progress.aliases", alias.player), alias.name}] = {object, type, alias.number};
    }
    for (const MissedTurnsRecord& missed : record.missedTurns)
      progress.missedTurns[player("progress.missedTurns", missed.player)] =
          checkedCounter("progress.missedTurns", missed.turns);
    progress.upgrades.insert(record.upgrades.begin(), record.upgrades.end());
  }

  void resolvePlace(const ProgressRecord& record) {
    vm::Progress& progress = checkpoint_.progress;
    if (record.step ? !progress.waiting() : progress.priorityHolder != vm::kNull) {
      throw BadState("progress: a game that waits has both a `step` and a `priorityHolder`, and any other has neither");
    }
    if (record.step) {
      progress.step = stepCalled(*record.step, progress.priorityHolder != vm::kNull);
      if (progress.activePlayer == vm::kNull || std::ranges::binary_search(progress.removed, progress.priorityHolder)) {
        throw BadState("progress: a game that waits needs an `activePlayer`, and a `priorityHolder` who is still in");
      }
    }
    if (record.asking && checkpoint_.progress.turn == 0)
      throw BadState("progress: no question is put before the first turn");
    progress.round = checkedCounter("progress.round", record.round, record.step ? 1 : 0);
    progress.wave = checkedCounter("progress.wave", record.wave);
    progress.passesInARow = checkedCounter("progress.passesInARow", record.passesInARow);
    progress.priorityOrders = checkedCounter("progress.priorityOrders", record.priorityOrders);
    for (const std::string& name : record.skippedPhases) {
      const PhaseId phase = program_.findPhase(name);
      if (phase != kNone) progress.skippedPhases.push_back(phase);
    }
    makeSet(progress.skippedPhases);
  }

  StepId stepCalled(const std::string& name, bool needsPriority) const {
    const auto step = std::ranges::find(program_.steps, name, &Step::name);
    if (step == program_.steps.end() || (needsPriority && !step->priority)) {
      throw BadState(fmt::format("the turn waits in {}, which is no {}step of these rules", name,
                                 needsPriority ? "priority " : ""));
    }
    return static_cast<StepId>(step - program_.steps.begin());
  }

  void resolveQuestions(const std::vector<QuestionRecord>& records) {
    for (const QuestionRecord& record : records) {
      if (std::optional<vm::Question> question = resolveQuestion(record, image_, world_, objects_, losses_))
        checkpoint_.questions.push_back(std::move(*question));
    }
    std::erase_if(checkpoint_.progress.awaitedAnswers, [&](vm::Ref awaited) {
      return std::ranges::find(checkpoint_.questions, awaited, &vm::Question::player) == checkpoint_.questions.end();
    });
  }

  /// `kNone` for the class body, and nothing if the object or its state is gone.
  std::optional<StateId> stateOf(vm::Ref object, const std::optional<std::string>& name) const {
    if (object == vm::kNull) return std::nullopt;
    if (!name) return kNone;
    const std::vector<State>& states = world_.declarationOf(object).states;
    const auto state =
        std::ranges::find(states, matching_.fieldOnceNamed(world_.classOf(object), *name), &State::field);
    return state == states.end() ? std::nullopt : std::optional(static_cast<StateId>(state - states.begin()));
  }

  void resolveVote(const VoteRecord& record) {
    const vm::Ref object = objects_.find(record.object);
    const std::optional<StateId> state = stateOf(object, record.state);
    if (!state) return;
    const std::vector<Handler>& handlers = world_.declarationOf(object).handlers;
    const PhaseId phase = program_.steps[checkpoint_.progress.step].phase;
    const auto handler = std::ranges::find_if(handlers, [&](const Handler& candidate) {
      return candidate.state == *state && candidate.method.name == record.handler &&
             program_.steps[candidate.step].phase == phase;
    });
    if (handler == handlers.end()) return;
    checkpoint_.votes.push_back({object, static_cast<uint32_t>(handler - handlers.begin()), record.vote});
  }

  void resolveActivation(const ActivationRecord& record) {
    const vm::Ref object = objects_.find(record.object);
    if (const std::optional<StateId> state = stateOf(object, record.state)) {
      checkpoint_.effects.activations.push_back({object, *state, moment(record.moment)});
    }
  }

  int64_t moment(int64_t value) const { return checkedCounter("moment", value, 0, checkpoint_.effects.latestMoment); }

  void resolveHomeless(const HomelessRecord& record) {
    const vm::Ref anchor = objects_.find(record.anchor);
    if (anchor == vm::kNull) return;
    const ClassId source = matching_.classOnceNamed(record.sourceClass);
    if (source == kNone) return losses_.note(record.sourceClass, "the class is gone, but an effect of it lives on");
    const std::vector<Effect>& effects = program_.classes[source].effects;
    const Effect* effect = heirOfEffect(record, effects);
    if (effect == nullptr || !canAnchor(anchor, effect->range)) {
      return losses_.note(
          fmt::format("{}.{}", record.sourceClass, record.stat),
          "an effect that survived its source is gone, has another range, or cannot be told from a new one");
    }
    checkpoint_.effects.homeless.push_back({source, static_cast<uint32_t>(effect - effects.data()),
                                            checkedCounter("sourceId", record.sourceId, 0, checkpoint_.nextId),
                                            player("homelessEffects", record.owner), anchor, moment(record.moment)});
  }

  /// One that is worded alike; or else, if none has come or gone, the one in its place, which has been edited.
  const Effect* heirOfEffect(const HomelessRecord& record, const std::vector<Effect>& effects) const {
    std::vector<const Effect*> candidates;
    for (const Effect& effect : effects) {
      if (effect.survives && modifies(effect, record.stat)) candidates.push_back(&effect);
    }
    const bool sameCount =
        std::ssize(candidates) == record.among && record.ordinal >= 0 && record.ordinal < record.among;
    const Effect* inPlace = sameCount ? candidates[static_cast<size_t>(record.ordinal)] : nullptr;
    const auto isAlike = [&](const Effect* effect) { return matching_.wordedAlike(record.wording, effect->wording); };
    if (inPlace != nullptr && isAlike(inPlace)) return inPlace;
    const auto alike = std::ranges::find_if(candidates, isAlike);
    return alike == candidates.end() ? inPlace : *alike;
  }

  bool modifies(const Effect& effect, const std::string& storedStat) const {
    const MemberRef& stat = program_.members[effect.stat];
    return stat.name == storedStat ||
           std::ranges::any_of(program_.objectTypes[stat.receiver].classes, [&](ClassId type) {
             const FieldId field = matching_.fieldOnceNamed(type, storedStat);
             return field != kNone && program_.classes[type].fields[field].name == stat.name;
           });
  }

  bool canAnchor(vm::Ref anchor, const Range& range) const {
    const ClassId type = world_.classOf(anchor);
    switch (range.kind) {
      case RangeKind::World: return type == kWorldClass;
      case RangeKind::Player: return type == kPlayerClass;
      case RangeKind::Enclosing: return program_.isA(type, range.type);
      default: return range.kind == RangeKind::To;
    }
  }

  const vm::Image& image_;
  const vm::World& world_;
  const Program& program_;
  const ObjectIndex& objects_;
  const Matching& matching_;
  Losses& losses_;
  vm::Checkpoint checkpoint_;
};

}  // namespace

vm::Checkpoint resolveCheckpoint(const CheckpointRecord& record, const vm::Game& game, const ObjectIndex& objects,
                                 const Matching& matching, Losses& losses) {
  return CheckpointResolver(game, objects, matching, losses).resolve(record);
}

void checkSeats(const host::SessionState& state, const vm::World& world) {
  const std::span<const vm::Ref> worlds = world.live(kWorldClass);
  if (worlds.size() != 1 || world.idOf(worlds[0]) != 0) throw BadState("there must be one `World`, with id 0");
  const std::span<const vm::Ref> players = world.live(kPlayerClass);
  const auto idOf = [&](vm::Ref object) { return world.idOf(object); };
  if (!std::ranges::equal(players, state.seats, {}, idOf, &host::Seat::playerId)) {
    throw BadState("the objects of class `Player` must be the game's players, with their ids");
  }
  const auto isOwned = [&](vm::Ref object) {
    const vm::Ref owner = world.stored(object, kOwnerField);
    return world.parentOf(object) != vm::kNull || (owner != vm::kNull && owner != object);
  };
  if (isOwned(worlds[0]) || std::ranges::any_of(players, isOwned)) {
    throw BadState("the world and the players can have no parent and no owner");
  }
}

}  // namespace pbml::snapshot
