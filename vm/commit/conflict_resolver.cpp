#include "vm/commit/conflict_resolver.hpp"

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

Slot ConflictResolver::choose(const Target& target, TypeId type, std::vector<CompetingSet>& sets) {
  const Program& program = state_.program;
  const TypeKind kind = program.types[type].kind;
  if (kind == TypeKind::Object) {
    std::erase_if(sets, [](const CompetingSet& set) { return set.value == kNull; });
    if (sets.empty()) return kNull;
  }
  if (sets.size() == 1) return sets.front().value;

  const auto order = [&](const CompetingSet& a, const CompetingSet& b) {
    const int byValue = compareValues(program, type, a.value, b.value);
    // 0.0 and -0.0 are equal, but print differently.
    return byValue != 0 || kind != TypeKind::Float ? byValue
                                                   : static_cast<int>(a.value > b.value) - (a.value < b.value ? 1 : 0);
  };
  std::stable_sort(sets.begin(), sets.end(), [&](const auto& a, const auto& b) { return order(a, b) > 0; });
  sets.erase(std::unique(sets.begin(), sets.end(),
                         [&](const auto& a, const auto& b) { return equalValues(program, type, a.value, b.value); }),
             sets.end());
  if (sets.size() == 1) return sets.front().value;

  const bool drawn = conflictIsDrawn(kind);
  if (drawn) {
    const std::string name = "=" + nameWithinObject(state_, target);
    RandomStream lots(state_.options.seed, program, state_.progress, {state_.world.idOf(target.object), name});
    std::swap(sets[0], sets[lots.below(sets.size())]);
  }
  const CompetingSet& winner = sets[0];
  const CompetingSet& loser = sets[1];
  if (wouldWarn(winner.span, loser.span)) {
    warnOfConflict(fmt::format("`{}` is set to both {} and {}; the first wins, {}", describe(state_, target),
                               briefText(state_, type, winner.value), briefText(state_, type, loser.value),
                               drawn ? "by lot" : "as the greater"),
                   winner.span, loser.span);
  }
  return winner.value;
}

bool ConflictResolver::wouldWarn(Span winner, Span loser) const {
  return state_.isNewWarning(Code::ConflictingSet, winner, loser) &&
         std::none_of(warnings_.begin(), warnings_.end(), [&](const Diagnostic& warning) {
           return warning.span == winner && warning.notes.front().span == loser;
         });
}

void ConflictResolver::warnOfConflict(const std::string& message, Span winner, Span loser) {
  warnings_.push_back({Code::ConflictingSet, winner, message, {{loser, "another actor's write is here"}}});
}

void ConflictResolver::report(GameState& state) {
  for (const Diagnostic& warning : warnings_) state.warn(warning, warning.notes.front().span);
  warnings_.clear();
}

}  // namespace pbml::vm
