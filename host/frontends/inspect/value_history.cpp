#include "host/frontends/inspect/value_history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/text/terminal_text.hpp"
#include "host/frontends/inspect/deed_text.hpp"
#include "vm/world/text.hpp"

namespace pbml::host {
namespace {

std::string withPlace(const Program& program, const std::string& text, Span span) {
  return span.valid() ? fmt::format("{}  [{}]", text, program.sources.describe(span)) : text;
}

std::string onOneLine(std::string_view source) {
  std::string line;
  for (const char letter : source) {
    const bool isSpace = letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
    if (!isSpace || !line.ends_with(' ')) line += isSpace ? ' ' : letter;
  }
  return line;
}

std::string amountText(const vm::FeltEffect& felt, TypeId type) {
  if (felt.effect->op != EffectOp::Assign) {
    return fmt::format("{:+}{}", felt.amount, felt.effect->op == EffectOp::Percent ? "%" : "");
  }
  return type == kBooleanType ? fmt::format("= {}", felt.amount != 0) : fmt::format("= {}", felt.amount);
}

/// The `=` effect that sets the stat, or null.
const vm::FeltEffect* newestAssignment(const std::vector<vm::FeltEffect>& effects) {
  const vm::FeltEffect* newest = nullptr;
  for (const vm::FeltEffect& felt : effects) {
    if (!felt.active || felt.effect->op != EffectOp::Assign) continue;
    if (newest == nullptr || felt.moment >= newest->moment) newest = &felt;
  }
  return newest;
}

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
  // In full, since a long list may change only at its end.
  return vm::valueText(world().program(), world().layout(), field().type, world().stored(object_, field_));
}

void ValueHistory::look(std::string_view cause) {
  const std::optional<std::string> now = currentValue();
  const std::string shown = now ? shortValueText(world(), field().type, world().stored(object_, field_)) : "nothing";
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
  if (world().idOf(write.object) != address_.id) return;
  if (world().declarationOf(write.object).fields[write.field].name != address_.attribute) return;
  if (!value_ && world().stageOf(write.object) == vm::Stage::New) {
    adopt(write.object);
    if (!write.immediate && writes_.empty())
      newValue_ = shortValueText(world(), field().type, world().stored(object_, field_));
  }
  const std::string text = fmt::format("{}: {}", actorText(world(), actor_), writeAsCode(world(), write));
  const bool merges = write.path.empty() && !write.immediate;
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
    tell("  " + mergeText(shortValueText(world(), field().type, world().stored(object_, field_))));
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
  const TypeKind kind = world().program().types[field().type].kind;
  const bool isDrawn = kind == TypeKind::Object || kind > TypeKind::String;
  const std::string winner =
      fmt::format("{} of {} actors' sets", isDrawn ? "one drawn" : "the greatest", setters.size());
  const std::string arithmetic = kind == TypeKind::Int || kind == TypeKind::Float ? arithmeticText() : "";
  if (arithmetic.empty()) return fmt::format("merge: {}gives {}", setters.size() > 1 ? winner + ' ' : "", result);
  const std::string start = setters.empty() ? value_.value_or(newValue_.value_or("")) : "the value set";
  return fmt::format("merge: {}{} gives {}", setters.size() > 1 ? winner : start, arithmetic, result);
}

std::string ValueHistory::arithmeticText() const {
  constexpr size_t kMostTerms = 12;
  const bool isFloat = field().type == kFloatType;
  const auto isLess = [&](vm::Slot left, vm::Slot right) {
    return isFloat ? vm::asFloat(left) < vm::asFloat(right) : left < right;
  };
  const auto shown = [&](vm::Slot number) { return shortValueText(world(), field().type, number); };
  std::string text;
  size_t terms = 0;
  std::optional<vm::Slot> floor;
  std::optional<vm::Slot> ceiling;
  for (const Write& write : writes_) {
    if (write.kind == WriteKind::IncTo) floor = std::max(floor.value_or(write.value), write.value, isLess);
    if (write.kind == WriteKind::DecTo) ceiling = std::min(ceiling.value_or(write.value), write.value, isLess);
    if ((write.kind == WriteKind::IncBy || write.kind == WriteKind::DecBy) && ++terms <= kMostTerms) {
      text += (write.kind == WriteKind::IncBy ? " + " : " - ") + shown(write.value);
    }
  }
  if (terms > kMostTerms) text += fmt::format(" and {} more", terms - kMostTerms);
  if (floor) text += ", at least " + shown(*floor);
  if (ceiling) text += ", at most " + shown(*ceiling);
  return floor || ceiling ? text + ',' : text;
}

std::string ValueHistory::unwrittenChange(const std::optional<std::string>& now) const {
  if (!now) return "the object is destroyed";
  const std::string shown = shortValueText(world(), field().type, world().stored(object_, field_));
  if (!value_) return "created with " + shown;
  const std::vector<State>& states = world().declarationOf(object_).states;
  const auto state = std::ranges::find(states, field_, &State::field);
  if (state == states.end()) return fmt::format("becomes {}, as an object that it referred to is destroyed", shown);
  const std::string text =
      fmt::format("becomes {}, following its {}", shown, state->condition == kNone ? "outer state" : "condition");
  return withPlace(world().program(), text, field().span);
}

std::string ValueHistory::finish(vm::Game& game) {
  look();
  if (writeCount_ == 0) tell("nothing wrote to it");
  if (value_) {
    const vm::Slot stored = world().stored(object_, field_);
    const bool isStat = field().kind == FieldKind::Stat;
    tell(fmt::format("is {}{}", shortValueText(world(), field().type, stored), isStat ? " as stored" : ""));
    if (isStat) tellEffects(game);
    if (isStat || (field_ == kOwnerField && game.read(object_, field_) != stored)) {
      tell("reads as " + shortValueText(world(), field().type, game.read(object_, field_)));
    }
  }
  return escapeForTerminal(fmt::format("`{}` of {}", address_.attribute, title_)) + '\n' + story_;
}

void ValueHistory::tellEffects(vm::Game& game) {
  const Program& program = game.program();
  const std::vector<vm::FeltEffect> effects = game.effectsOn(object_, field_);
  const vm::FeltEffect* newest = newestAssignment(effects);
  tell(effects.empty() ? "no effect reaches it" : "effects:");
  for (const vm::FeltEffect& felt : effects) {
    const std::string source =
        felt.source == vm::kNull ? fmt::format("#{}, which is gone", felt.sourceId) : world().describe(felt.source);
    std::string text = fmt::format("  {} from {}, range {}", felt.active ? amountText(felt, field().type) : "inactive",
                                   source, program.rangeName(felt.effect->range));
    if (!felt.active && felt.effect->conditionSpan.valid()) {
      text += fmt::format(": `{}` is false", onOneLine(program.sources.text(felt.effect->conditionSpan)));
    }
    if (felt.active && felt.effect->op == EffectOp::Assign && &felt != newest) text += ": a newer `=` overrides it";
    tell(withPlace(program, text, felt.effect->span));
  }
}

void ValueHistory::tellHeading() {
  const vm::Progress& progress = game_->progress();
  std::string heading = progress.turn == 0 ? "set-up:" : "after the last phase:";
  if (progress.step != kNone)
    heading = fmt::format("{}, round {}:", game_->program().steps[progress.step].name, progress.round);
  if (std::exchange(heading_, heading) != heading) tell(heading);
}

void ValueHistory::tell(std::string_view line) { story_ += fmt::format("  {}\n", escapeForTerminal(line)); }

}  // namespace pbml::host
