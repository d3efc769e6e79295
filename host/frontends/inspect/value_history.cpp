#include "host/frontends/inspect/value_history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <span>
#include "core/text/terminal_text.hpp"
#include "host/frontends/inspect/deed_text.hpp"
#include "host/frontends/inspect/effects_text.hpp"
#include "vm/commit/conflict_resolver.hpp"
#include "vm/commit/number_merge.hpp"
#include "vm/world/text.hpp"

namespace pbml::host {

namespace {

constexpr std::string_view kNoSuchPart = "not there";

}  // namespace

void ValueHistory::watch(const vm::Game& game) {
  game_ = &game;
  object_ = vm::kNull;
}

void ValueHistory::adopt(vm::Ref object) {
  object_ = object;
  if (object == vm::kNull) return;
  field_ = world().declarationOf(object).findField(address_.attribute);
  title_ = world().describe(object);
}

std::optional<std::string> ValueHistory::currentValue() {
  if (object_ == vm::kNull) adopt(world().find(address_.id));
  if (object_ == vm::kNull || field_ == kNone || !world().isLive(object_)) return std::nullopt;
  const std::optional<vm::Slot> value = storedPart();
  // In full, since a long list may change only at its end.
  return value ? vm::valueText(world().program(), world().layout(), type(), *value) : std::string(kNoSuchPart);
}

std::optional<PartPath> ValueHistory::part() const { return findPart(world(), field().type, address_.keys); }

TypeId ValueHistory::type() const { return part().value_or(PartPath{{}, field().type}).type; }

std::optional<vm::Slot> ValueHistory::storedPart() const {
  const std::optional<PartPath> path = part();
  return path ? partOf(game_->image(), field().type, world().stored(object_, field_), *path) : std::nullopt;
}

std::string ValueHistory::storedText() const {
  const std::optional<vm::Slot> value = storedPart();
  return value ? shortValueText(world(), type(), *value) : std::string(kNoSuchPart);
}

/// Whether it is a write to the part that is followed, to a part of that, or to something that holds it.
bool ValueHistory::concerns(const vm::WriteInfo& write) const {
  const Field& written = world().declarationOf(write.object).fields[write.field];
  if (written.name != address_.attribute) return false;
  const std::optional<PartPath> path = findPart(world(), written.type, address_.keys);
  const size_t shared = std::min(write.path.size(), address_.keys.size());
  const auto textOf = [&](std::span<const vm::Slot> keys) {
    return vm::pathText(world().program(), world().layout(), written.type, keys.first(shared));
  };
  return shared == 0 || (path && textOf(path->slots()) == textOf(write.path));
}

void ValueHistory::look(std::string_view cause) {
  const std::optional<std::string> now = currentValue();
  const std::string shown = now ? storedText() : "nothing";
  if (!std::exchange(begun_, true)) {
    if (now) tell("was " + shown);
  } else if (now != value_) {
    heading_.clear();
    tell(cause.empty() ? unwrittenChange(now) : fmt::format("{} made it {}", cause, shown));
  }
  value_ = now;
}

void ValueHistory::actorBegins(const vm::ActorInfo& actor) {
  actor_ = actor;
  ++actorCount_;
  actorStart_ = writes_.size();
}

void ValueHistory::wrote(const vm::WriteInfo& write) {
  if (world().idOf(write.object) != address_.id || !concerns(write)) return;
  if (!value_ && world().stageOf(write.object) == vm::Stage::New) {
    adopt(write.object);
    if (!write.immediate && writes_.empty()) newValue_ = storedText();
  }
  const std::string text = fmt::format("{}: {}", actorText(world(), actor_), writeAsCode(world(), write));
  const bool merges = write.path.size() == address_.keys.size() && !write.immediate;
  writes_.push_back({withPlace(world().program(), text, write.span), merges ? std::optional(write.kind) : std::nullopt,
                     write.value, false, actorCount_});
}

void ValueHistory::undoFrom(size_t first, std::string_view cause) {
  for (Write& write : std::span(writes_).subspan(std::min(first, writes_.size()))) {
    if (!std::exchange(write.undone, true)) write.text += fmt::format("  ({})", cause);
    write.kind.reset();
  }
}

void ValueHistory::committed() {
  const std::optional<std::string> now = currentValue();
  if (writes_.empty() && now == value_) return;
  tellHeading();
  if (!value_ && newValue_) tell("  created with " + *newValue_);
  for (const Write& write : writes_) tell("  " + write.text);
  const bool isWritten = !std::ranges::all_of(writes_, &Write::undone);
  if (isWritten && object_ != vm::kNull && world().stageOf(object_) != vm::Stage::Vacant) {
    tell("  " + mergeText(storedText()));
  }
  if (now != value_ && (!isWritten || !now)) tell("  " + unwrittenChange(now));
  writeCount_ += writes_.size();
  writes_.clear();
  actorStart_ = waveStart_ = 0;
  newValue_.reset();
  value_ = now;
}

std::string ValueHistory::mergeText(const std::string& result) const {
  std::set<size_t> setters;
  for (const Write& write : writes_) {
    if (write.kind == WriteKind::Set) setters.insert(write.actor);
  }
  const TypeKind kind = world().program().types[type()].kind;
  const std::string winner =
      fmt::format("{} of {} actors' sets", vm::conflictIsDrawn(kind) ? "one drawn" : "the greatest", setters.size());
  const std::string arithmetic = kind == TypeKind::Int || kind == TypeKind::Float ? arithmeticText() : "";
  if (arithmetic.empty()) return fmt::format("merge: {}gives {}", setters.size() > 1 ? winner + ' ' : "", result);
  const std::string start = setters.empty() ? value_.value_or(newValue_.value_or("")) : "the value set";
  return fmt::format("merge: {}{} gives {}", setters.size() > 1 ? winner : start, arithmetic, result);
}

std::string ValueHistory::arithmeticText() const {
  constexpr size_t kMostTerms = 12;
  const auto shown = [&](vm::Slot number) { return shortValueText(world(), type(), number); };
  std::string text;
  size_t terms = 0;
  vm::NumberMerge merge(0, type() == kFloatType);
  for (const Write& write : writes_) {
    if (write.kind) merge.take(*write.kind, write.value);
    if ((write.kind == WriteKind::IncBy || write.kind == WriteKind::DecBy) && ++terms <= kMostTerms) {
      text += (write.kind == WriteKind::IncBy ? " + " : " - ") + shown(write.value);
    }
  }
  if (terms > kMostTerms) text += fmt::format(" and {} more", terms - kMostTerms);
  const std::optional<vm::Slot> floor = merge.floor();
  const std::optional<vm::Slot> ceiling = merge.ceiling();
  if (floor) text += ", at least " + shown(*floor);
  if (ceiling) text += ", at most " + shown(*ceiling);
  return floor || ceiling ? text + ',' : text;
}

std::string ValueHistory::unwrittenChange(const std::optional<std::string>& now) const {
  if (!now) return "the object is destroyed";
  const std::string shown = storedText();
  if (!value_) return "created with " + shown;
  const std::vector<State>& states = world().declarationOf(object_).states;
  const auto state = std::ranges::find(states, field_, &State::field);
  if (state == states.end()) return fmt::format("becomes {}, as an object that it referred to is destroyed", shown);
  const std::string text =
      fmt::format("becomes {}, following its {}", shown, state->condition == kNone ? "outer state" : "condition");
  return withPlace(world().program(), text, field().span);
}

// An error has ended their wave.
void ValueHistory::tellUncommitted() {
  if (!writes_.empty()) tellHeading();
  for (const Write& write : writes_) tell(fmt::format("  {}{}", write.text, write.undone ? "" : "  (never committed)"));
  writeCount_ += writes_.size();
}

std::string ValueHistory::finish(vm::Game& game, bool withInactive) {
  tellUncommitted();
  look();
  if (writeCount_ == 0) tell("nothing wrote to it");
  std::string name = address_.attribute;
  if (value_) {
    const std::optional<PartPath> path = part();
    const bool isStat = field().kind == FieldKind::Stat && path;
    tell(fmt::format("is {}{}", storedText(), isStat ? " as stored" : ""));
    if (path) name += vm::pathText(game.program(), world().layout(), field().type, path->slots());
    const std::optional<vm::Slot> key =
        isStat && !path->keys.empty() ? std::optional(path->keys.front().slot()) : std::nullopt;
    if (isStat) {
      for (const std::string& line : effectsAsLines(world(), game.effectsOn(object_, field_, key), withInactive))
        tell(line);
    }
    if (isStat || (field_ == kOwnerField && game.read(object_, field_) != world().stored(object_, field_)))
      tell("reads as " +
           shortValueText(world(), type(), key ? game.readKey(object_, field_, *key) : game.read(object_, field_)));
  }
  return escapeForTerminal(fmt::format("`{}` of {}", name, title_)) + '\n' + story_;
}

void ValueHistory::tellHeading() {
  const vm::Progress& progress = game_->progress();
  std::string heading = progress.turn == 0 ? "set-up:" : "after the last phase:";
  if (progress.step != kNone)
    heading = fmt::format("{}, round {}:", game_->program().steps[progress.step].name, progress.round);
  if (namesTurns_) heading = momentText(*game_) + ':';
  if (std::exchange(heading_, heading) != heading) tell(heading);
}

void ValueHistory::tell(std::string_view line) { story_ += fmt::format("  {}\n", escapeForTerminal(line)); }

}  // namespace pbml::host
