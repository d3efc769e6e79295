#include <algorithm>

#include <span>
#include "host/engine/snapshot/checkpoint.hpp"
#include "host/engine/snapshot/questions.hpp"

namespace pbml::snapshot {
namespace {

std::optional<int64_t> optionalId(const vm::World& world, vm::Ref object) {
  return object == vm::kNull ? std::nullopt : std::optional(world.idOf(object));
}

std::vector<int64_t> idsOfObjects(const vm::World& world, const std::vector<vm::Ref>& objects) {
  std::vector<int64_t> ids;
  ids.reserve(objects.size());
  for (const vm::Ref object : objects) ids.push_back(world.idOf(object));
  return ids;
}

std::optional<std::string> optionalStateName(const Class& declaration, StateId state) {
  return state == kNone ? std::nullopt : std::optional(declaration.fields[declaration.states[state].field].name);
}

ProgressRecord recordProgress(const vm::World& world, const vm::Progress& progress) {
  const Program& program = world.program();
  ProgressRecord record;
  if (progress.step != kNone) record.step = program.steps[progress.step].name;
  record.round = progress.round;
  record.wave = progress.wave;
  record.activePlayer = optionalId(world, progress.activePlayer);
  record.nextActivePlayer = optionalId(world, progress.nextActivePlayer);
  record.priorityHolder = optionalId(world, progress.priorityHolder);
  record.passesInARow = progress.passesInARow;
  record.priorityOrders = progress.priorityOrders;
  record.provoked = idsOfObjects(world, progress.provoked);
  record.asked = idsOfObjects(world, progress.asked);
  for (const PhaseId phase : progress.skippedPhases) record.skippedPhases.push_back(program.phases[phase].name);
  record.leaving = idsOfObjects(world, progress.leaving);
  record.removed = idsOfObjects(world, progress.removed);
  record.ending = progress.ending;
  record.winners = idsOfObjects(world, progress.winners);
  record.asking = progress.asking;
  record.awaitedAnswers = idsOfObjects(world, progress.awaitedAnswers);
  for (const auto& [key, alias] : progress.aliases) {
    record.aliases.push_back({world.idOf(key.first), key.second, program.classes[alias.type].name, alias.number,
                              optionalId(world, world.isLive(alias.object) ? alias.object : vm::kNull)});
  }
  for (const auto& [player, turns] : progress.missedTurns) record.missedTurns.push_back({world.idOf(player), turns});
  record.upgrades.assign(progress.upgrades.begin(), progress.upgrades.end());
  return record;
}

HomelessRecord recordHomeless(const vm::World& world, const vm::HomelessEffect& homeless) {
  const Program& program = world.program();
  const Class& source = program.classes[homeless.sourceClass];
  const std::string& stat = program.members[source.effects[homeless.effect].stat].name;
  const auto isSibling = [&](const Effect& other) {
    return other.survives && program.members[other.stat].name == stat;
  };
  return {source.name,
          stat,
          source.effects[homeless.effect].wording,
          std::ranges::count_if(std::span(source.effects).first(homeless.effect), isSibling),
          std::ranges::count_if(source.effects, isSibling),
          homeless.sourceId,
          optionalId(world, homeless.owner),
          world.idOf(homeless.anchor),
          homeless.moment};
}

}  // namespace

CheckpointRecord recordCheckpoint(const vm::Game& game) {
  const vm::World& world = game.world();
  const vm::Checkpoint checkpoint = game.checkpoint();
  CheckpointRecord record;
  record.turn = checkpoint.progress.turn;
  record.nextId = checkpoint.nextId;
  record.progress = recordProgress(world, checkpoint.progress);
  for (const vm::SavedVote& vote : checkpoint.votes) {
    const Class& declaration = world.declarationOf(vote.object);
    const Handler& handler = declaration.handlers[vote.handler];
    record.votes.push_back(
        {world.idOf(vote.object), optionalStateName(declaration, handler.state), handler.method.name, vote.vote});
  }
  record.latestMoment = checkpoint.effects.latestMoment;
  for (const vm::Activation& activation : checkpoint.effects.activations) {
    record.activations.push_back({world.idOf(activation.object),
                                  optionalStateName(world.declarationOf(activation.object), activation.state),
                                  activation.moment});
  }
  for (const vm::HomelessEffect& homeless : checkpoint.effects.homeless) {
    record.homelessEffects.push_back(recordHomeless(world, homeless));
  }
  for (const vm::Question& question : checkpoint.questions) record.questions.push_back(recordQuestion(world, question));
  return record;
}

}  // namespace pbml::snapshot
