#include "host/frontends/inspect/race_watcher.hpp"

#include <fmt/core.h>

#include <fmt/format.h>
#include <span>
#include "host/frontends/inspect/deed_text.hpp"

namespace pbml::host {
namespace {

uint64_t hashOfSpan(Span span) { return hashOfNumbers({span.file, span.begin}); }

}  // namespace

void RaceWatcher::print(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    record_.output += hashOfText(line);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
}

void RaceWatcher::waveBegins() {
  waveUndone();
  if (!prints_) prints_.emplace(world(), world().nextId);
  const vm::Progress& progress = session_->game().progress();
  waveKey_ =
      hashOfNumbers({progress.step, static_cast<uint64_t>(progress.round), static_cast<uint64_t>(progress.wave)});
}

void RaceWatcher::waveUndone() {
  endActor();
  assigned_.clear();
  contested_.clear();
}

void RaceWatcher::actorBegins(const vm::ActorInfo& actor) {
  endActor();
  if (!prints_) waveBegins();
  actor_ = actor;
  actorKey_ = hashOfNumbers({waveKey_, actor.function, prints_->ofObject(actor.self), prints_->ofObject(actor.player),
                             static_cast<uint64_t>(actor.orderLine)});
}

void RaceWatcher::actorUndone() {
  assignedByActor_.clear();
  deeds_ = hashOfText("undone");
}

void RaceWatcher::endActor() {
  if (!actor_) return;
  for (const auto& [attribute, assignment] : assignedByActor_) {
    const auto earlier = assigned_.find(attribute);
    if (earlier != assigned_.end() && earlier->second.value != assignment.value) {
      noteRace(attribute, earlier->second, assignment.span, false);
      contested_.insert(attribute);
    }
    assigned_.insert_or_assign(attribute, assignment);
  }
  assignedByActor_.clear();
  if (deeds_ != 0) record_.evidence[actorKey_] += std::exchange(deeds_, 0);
  actor_.reset();
}

void RaceWatcher::wrote(const vm::WriteInfo& write) {
  if (!actor_) return;
  const Attribute attribute{write.object, write.field};
  const uint64_t value = prints_->ofValue({world().program(), write.valueType, write.value});
  uint64_t place = keyOf(attribute);
  TypeId type = world().declarationOf(write.object).fields[write.field].type;
  for (const vm::Slot step : write.path) {
    const Type& outer = world().program().types[type];
    place = hashOfNumbers(
        {place, prints_->ofValue({world().program(), outer.kind == TypeKind::Map ? outer.key : kIntType, step})});
    type = world().program().partType(type, outer.kind == TypeKind::Struct ? static_cast<uint32_t>(step) : kNone);
  }
  deeds_ += hashOfNumbers({hashOfSpan(write.span), place, value});
  if (write.immediate) assignedByActor_.insert_or_assign(attribute, Assignment{*actor_, write.span, value});
}

void RaceWatcher::readAssignable(vm::Ref object, FieldId field, Span span) {
  const Attribute attribute{object, field};
  const auto earlier = assigned_.find(attribute);
  if (actor_ && earlier != assigned_.end() && !assignedByActor_.contains(attribute)) {
    noteRace(attribute, earlier->second, span, true);
  }
}

void RaceWatcher::voted(Vote /*vote*/, Span span) { deeds_ += hashOfSpan(span); }

void RaceWatcher::emitted(EventId event, std::span<const vm::Slot> arguments, Span span) {
  uint64_t hash = hashOfSpan(span);
  for (size_t index = 0; index < arguments.size(); ++index) {
    hash = hashOfNumbers({hash, prints_->ofValue({world().program(), world().program().events[event].parameters[index],
                                                  arguments[index]})});
  }
  deeds_ += hash;
}

void RaceWatcher::committed() {
  endActor();
  for (const Attribute& attribute : contested_) {
    if (world().stageOf(attribute.first) == vm::Stage::Vacant) continue;
    record_.evidence[hashOfNumbers({waveKey_, keyOf(attribute)})] +=
        prints_->ofAttribute(attribute.first, attribute.second);
  }
  everContested_.merge(contested_);
  waveUndone();
}

uint64_t RaceWatcher::keyOf(const Attribute& attribute) const {
  return hashOfNumbers({prints_->ofIdentity(attribute.first), attribute.second});
}

void RaceWatcher::replaced(EventId event, std::span<const vm::Slot> /*arguments*/, vm::Ref listener, FunctionId code) {
  const Program& program = world().program();
  record_.replacements.push_back(
      {program.functions[code].span, world().describe(listener), program.events[event].name, moment()});
}

std::string RaceWatcher::moment() const {
  const vm::Progress& progress = session_->game().progress();
  if (progress.step == kNone) return "set-up";
  return fmt::format("turn {}, {}, round {}", progress.turn, world().program().steps[progress.step].name,
                     progress.round);
}

void RaceWatcher::noteRace(const Attribute& attribute, const Assignment& earlier, Span span, bool reads) {
  const auto [entry, isNew] = record_.races.try_emplace({earlier.span, span});
  if (isNew) {
    const Class& type = world().declarationOf(attribute.first);
    entry->second = {earlier.span,
                     span,
                     reads,
                     fmt::format("{}.{}", type.name, type.fields[attribute.second].name),
                     moment(),
                     actorText(world(), earlier.actor),
                     actorText(world(), *actor_)};
  }
  entry->second.witnesses.insert(reads ? actorKey_ : hashOfNumbers({waveKey_, keyOf(attribute)}));
}

RunRecord RaceWatcher::finish() {
  endActor();
  if (!prints_) return {};
  const vm::Progress& progress = session_->game().progress();
  record_.state = hashOfNumbers(
      {prints_->ofWorld(), progress.step, progress.ending ? 1U : 0U, prints_->ofObject(progress.nextActivePlayer)});
  for (const vm::Ref winner : progress.winners) record_.state += hashOfNumbers({1, prints_->ofObject(winner)});
  for (const vm::Ref loser : progress.removed) record_.state += hashOfNumbers({2, prints_->ofObject(loser)});
  for (const PhaseId phase : progress.skippedPhases) record_.state += hashOfNumbers({3, phase});
  for (const Message& message : session_->state().messages) {
    record_.output += hashOfNumbers({static_cast<uint64_t>(message.playerId), hashOfText(message.text)});
  }
  for (const Attribute& attribute : everContested_) {
    if (world().isLive(attribute.first))
      record_.contested[keyOf(attribute)] += prints_->ofAttribute(attribute.first, attribute.second);
  }
  return std::move(record_);
}

RunRecord RaceWatcher::finishWithError(const Diagnostic& error) {
  record_.state = hashOfSpan(error.span);
  record_.evidence[actorKey_] += record_.state;
  return std::move(record_);
}

}  // namespace pbml::host
