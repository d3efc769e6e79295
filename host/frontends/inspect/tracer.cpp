#include "host/frontends/inspect/tracer.hpp"

#include <fmt/core.h>

#include <array>

#include <fmt/format.h>
#include <algorithm>
#include <span>
#include "core/text/terminal_text.hpp"
#include "core/text/typed_text.hpp"
#include "host/frontends/inspect/deed_text.hpp"
#include "vm/schedule/trials.hpp"
#include "vm/value/string.hpp"
#include "vm/world/text.hpp"

namespace pbml::host {

void Tracer::actorBegins(const vm::ActorInfo& actor) {
  actor_ = actor;
  actorHasLines_ = false;
}

void Tracer::actorUndone() {
  if (actorHasLines_) line(actorText(game_->world(), actor_) + ": rejected, and all of this undone", {});
}

void Tracer::waveUndone() {
  if (waveHasLines_) line("the commit failed on an order; the wave is undone and runs again without it", {});
}

void Tracer::wrote(const vm::WriteInfo& write) {
  if (!topics_.writes) return;
  const std::string holder = write.object == actor_.self ? "" : valueText(kAnyObjectType, write.object) + '.';
  actorLine(writeAsCode(game_->world(), write, holder), write.span, write.object);
}

void Tracer::voted(Vote vote, Span span) {
  constexpr std::array kVotes = {"vote done", "vote follow", "vote again"};
  if (topics_.votes) actorLine(kVotes[static_cast<size_t>(vote)], span);
}

void Tracer::emitted(EventId event, std::span<const vm::Slot> arguments, Span span) {
  if (!topics_.events) return;
  const bool isQuestion = game_->program().events[event].isQuestion;
  actorLine((isQuestion ? fmt::format("ask {} to ", game_->world().describe(arguments.front())) : "emit ") +
                eventText(event, arguments),
            span);
}

void Tracer::delivered(EventId event, std::span<const vm::Slot> arguments, vm::Ref listener, FunctionId code) {
  if (!topics_.events) return;
  line(fmt::format("{} is delivered to {}", eventText(event, arguments), game_->world().describe(listener)),
       game_->program().functions[code].span, {listener});
}

void Tracer::replaced(EventId event, std::span<const vm::Slot> arguments, vm::Ref listener, FunctionId code) {
  if (!topics_.events) return;
  line(fmt::format("{} is replaced by {}", eventText(event, arguments), game_->world().describe(listener)),
       game_->program().functions[code].span, {listener});
}

void Tracer::questionPut(vm::Ref player, vm::Ref subject, const Command& question, bool lapses) {
  if (!topics_.events) return;
  const vm::World& world = game_->world();
  line(fmt::format("the question `{}` of {} {} {}", question.name, valueText(kAnyObjectType, subject),
                   lapses ? "lapses for" : "is put to", world.describe(player)),
       game_->program().functions[question.function].span, {player, subject});
}

void Tracer::effectItemsChanged(vm::Ref source, const Effect& effect, TypeId itemType,
                                std::span<const vm::Slot> items) {
  constexpr size_t kMostNamed = 20;
  if (!topics_.effects) return;
  std::string names = items.empty() ? "nothing" : "";
  for (const vm::Slot& item : items.first(std::min(items.size(), kMostNamed)))
    names += (&item == items.data() ? "" : ", ") + vm::effectItemText(game_->world(), itemType, item);
  if (items.size() > kMostNamed) names += fmt::format(" and {} more", items.size() - kMostNamed);
  line(fmt::format("effect on `{}` from {} is now for {}", game_->program().members[effect.stat].name,
                   game_->world().describe(source), names),
       effect.span, {source});
}

void Tracer::stateChanged(vm::Ref object, StateId state, bool active) {
  if (!topics_.states) return;
  const Class& type = game_->world().declarationOf(object);
  const Field& field = type.fields[type.states[state].field];
  const std::string who = game_->world().describe(object);
  if (field.kind == FieldKind::Trigger) {
    line(fmt::format("{}: a `when` becomes {}", who, active), field.span, {object});
  } else {
    line(fmt::format("{} {} {}", who, active ? "enters" : "leaves", field.name), field.span, {object});
  }
}

void Tracer::effectChanged(vm::Ref source, const Effect& effect, vm::Ref anchor, bool added) {
  if (!topics_.effects) return;
  const Program& program = game_->program();
  const MemberRef& stat = program.members[effect.stat];
  const bool isAnchored =
      anchor != vm::kNull && effect.range.kind != RangeKind::Local && effect.range.kind != RangeKind::World;
  line(fmt::format("effect on {}.{} {}: from {}, range {}{}", program.objectTypes[stat.receiver].name, stat.name,
                   added ? "added" : "removed",
                   source == vm::kNull ? "a source that is gone" : game_->world().describe(source),
                   program.rangeName(effect.range), isAnchored ? " at " + game_->world().describe(anchor) : ""),
       effect.span, {source, anchor});
}

void Tracer::actorLine(std::string_view deed, Span span, vm::Ref target) {
  if (line(fmt::format("{}: {}", actorText(game_->world(), actor_), deed), span, {actor_.self, target}))
    actorHasLines_ = true;
}

bool Tracer::follows(vm::Ref object) const {
  const vm::World& world = game_->world();
  if (world.stageOf(object) == vm::Stage::Vacant) return false;
  const Class& type = world.declarationOf(object);
  const FieldId name = type.findField("name");
  const auto isCalled = [&](const std::string& word) {
    return word == std::to_string(world.idOf(object)) || (word == "world" && world.classOf(object) == kWorldClass) ||
           (name != kNone && type.fields[name].type == kStringType &&
            hasKey(vm::asText(world.stored(object, name)), word));
  };
  return std::ranges::any_of(filter_.objects, isCalled) || std::ranges::any_of(filter_.types, [&](ObjectTypeId each) {
           return world.program().isA(world.classOf(object), each);
         });
}

bool Tracer::line(std::string_view deed, Span span, std::initializer_list<vm::Ref> about) {
  const bool isAboutAny = filter_.objects.empty() && filter_.types.empty();
  if (!isAboutAny && about.size() != 0 && std::ranges::none_of(about, [&](vm::Ref object) { return follows(object); }))
    return false;
  if (!filter_.steps.empty() && std::ranges::find(filter_.steps, game_->progress().step) == filter_.steps.end())
    return false;
  if (std::string now = momentText(*game_) + '\n'; now != heading_) {
    heading_ = std::move(now);
    write_(heading_);
  }
  const std::string place = span.valid() ? "  [" + game_->program().sources.describe(span) + ']' : "";
  write_(fmt::format("  {}{}\n", escapeForTerminal(deed), place));
  return waveHasLines_ = true;
}

std::string Tracer::valueText(TypeId type, vm::Slot value) const { return shortValueText(game_->world(), type, value); }

std::string Tracer::eventText(EventId event, std::span<const vm::Slot> arguments) const {
  const Event& declaration = game_->program().events[event];
  std::string text = declaration.name + '(';
  const size_t first = declaration.isQuestion ? 1 : 0;
  for (size_t index = first; index < arguments.size(); ++index) {
    text += (index > first ? ", " : "") + valueText(declaration.parameters[index], arguments[index]);
  }
  return text + ')';
}

}  // namespace pbml::host
