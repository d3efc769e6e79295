#include "vm/commit/referee.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text/utf8.hpp"
#include "vm/value/compare.hpp"
#include "vm/world/random.hpp"
#include "vm/world/text.hpp"

namespace pbml::vm {
namespace {

std::string nameWithinObject(const GameState& state, const Target& target) {
  if (target.column == kNone) return "activePlayer";
  const ColumnInfo& column = state.linked.layout.columns()[target.column];
  return state.program.classes[column.owner].fields[column.field].name +
         pathText(state.program, state.linked.layout, column.type, target.path);
}

std::string briefText(const GameState& state, TypeId type, Slot value) {
  constexpr size_t kLongest = 60;
  const std::string text = valueText(state.program, state.linked.layout, type, value);
  const size_t end = offsetOfCodePoint(text, kLongest);
  return end == text.size() ? text : text.substr(0, end) + "…";
}

}  // namespace

std::string describe(const GameState& state, const Target& target) {
  return fmt::format("{}#{}.{}", state.world.declarationOf(target.object).name, state.world.idOf(target.object),
                     nameWithinObject(state, target));
}

Slot Referee::choose(const Target& target, TypeId type, std::vector<Contender>& contenders) {
  const Program& program = state_.program;
  const TypeKind kind = program.types[type].kind;
  if (kind == TypeKind::Object) {
    std::erase_if(contenders, [](const Contender& contender) { return contender.value == kNull; });
    if (contenders.empty()) return kNull;
  }
  if (contenders.size() == 1) return contenders.front().value;

  const auto order = [&](const Contender& a, const Contender& b) {
    const int byValue = compareValues(program, type, a.value, b.value);
    // 0.0 and -0.0 are equal, but print differently.
    return byValue != 0 || kind != TypeKind::Float ? byValue
                                                   : static_cast<int>(a.value > b.value) - (a.value < b.value ? 1 : 0);
  };
  std::stable_sort(contenders.begin(), contenders.end(), [&](const auto& a, const auto& b) { return order(a, b) > 0; });
  contenders.erase(
      std::unique(contenders.begin(), contenders.end(),
                  [&](const auto& a, const auto& b) { return equalValues(program, type, a.value, b.value); }),
      contenders.end());
  if (contenders.size() == 1) return contenders.front().value;

  const bool drawn = kind == TypeKind::Object || kind > TypeKind::String;
  if (drawn) {
    const std::string name = "=" + nameWithinObject(state_, target);
    RandomStream lots(state_.options.seed, program, state_.progress, {state_.world.idOf(target.object), name});
    std::swap(contenders[0], contenders[lots.below(contenders.size())]);
  }
  const Contender& winner = contenders[0];
  const Contender& loser = contenders[1];
  if (wouldWarn(winner.span, loser.span)) {
    warnOfConflict(fmt::format("`{}` is set to both {} and {}; the first wins, {}", describe(state_, target),
                               briefText(state_, type, winner.value), briefText(state_, type, loser.value),
                               drawn ? "by lot" : "as the greater"),
                   winner.span, loser.span);
  }
  return winner.value;
}

bool Referee::wouldWarn(Span winner, Span loser) const {
  return state_.isNewWarning(Code::ConflictingSet, winner, loser) &&
         std::none_of(warnings_.begin(), warnings_.end(), [&](const Diagnostic& warning) {
           return warning.span == winner && warning.notes.front().span == loser;
         });
}

void Referee::warnOfConflict(const std::string& message, Span winner, Span loser) {
  warnings_.push_back({Code::ConflictingSet, winner, message, {{loser, "another actor's write is here"}}});
}

void Referee::report(GameState& state) {
  for (const Diagnostic& warning : warnings_) state.warn(warning, warning.notes.front().span);
  warnings_.clear();
}

}  // namespace pbml::vm
