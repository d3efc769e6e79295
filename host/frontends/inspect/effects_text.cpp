#include "host/frontends/inspect/effects_text.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <map>

#include "host/frontends/inspect/deed_text.hpp"

namespace pbml::host {

namespace {

std::string onOneLine(std::string_view source) {
  std::string line;
  for (const char letter : source) {
    const bool isSpace = letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
    if (!isSpace || !line.ends_with(' ')) line += isSpace ? ' ' : letter;
  }
  return line;
}

std::string amountText(const vm::FeltEffect& felt) {
  if (felt.effect->op == EffectOp::Assign) return "= " + felt.amountText;
  return fmt::format("{:+}{}", felt.amount, felt.effect->op == EffectOp::Percent ? "%" : "");
}

/// For each key and layer, the `=` effect that sets the stat.
using Winners = std::map<std::pair<std::optional<std::string>, int64_t>, const vm::FeltEffect*>;

Winners newestAssignments(std::span<const vm::FeltEffect> effects) {
  Winners winners;
  for (const vm::FeltEffect& felt : effects) {
    if (!felt.active || felt.effect->op != EffectOp::Assign) continue;
    const vm::FeltEffect*& newest = winners[{felt.key, felt.layer}];
    if (newest == nullptr || felt.moment >= newest->moment) newest = &felt;
  }
  return winners;
}

std::string lineOf(const vm::World& world, const vm::FeltEffect& felt, const Winners& winners) {
  const Program& program = world.program();
  const std::string source =
      felt.source == vm::kNull ? fmt::format("#{}, which is gone", felt.sourceId) : world.describe(felt.source);
  std::string text =
      fmt::format("  {}{} from {}, range {}", felt.key ? fmt::format("[{}] ", *felt.key) : "",
                  felt.active ? amountText(felt) : "inactive", source, program.rangeName(felt.effect->range));
  if (felt.item) text += ", for " + *felt.item;
  if (felt.layer != 0) text += fmt::format(", layer {}", felt.layer);
  if (!felt.active && felt.effect->conditionSpan.valid())
    text += fmt::format(": `{}` is false", onOneLine(program.sources.text(felt.effect->conditionSpan)));
  if (felt.active && felt.effect->op == EffectOp::Assign && winners.at({felt.key, felt.layer}) != &felt)
    text += ": a newer `=` overrides it";
  return withPlace(program, text, felt.effect->span);
}

}  // namespace

std::vector<std::string> effectsAsLines(const vm::World& world, std::span<const vm::FeltEffect> effects,
                                        bool withInactive) {
  // One that fails is often the very answer, and takes no more room than its count.
  const int64_t inactive = std::ranges::count(effects, false, &vm::FeltEffect::active);
  const bool folds = !withInactive && inactive > 1;
  const Winners winners = newestAssignments(effects);
  std::vector<const vm::FeltEffect*> shown;
  for (const vm::FeltEffect& felt : effects) {
    if (felt.active || !folds) shown.push_back(&felt);
  }
  std::ranges::stable_sort(shown, {}, &vm::FeltEffect::layer);
  std::vector<std::string> lines = {effects.empty() ? "no effect reaches it" : "effects:"};
  for (const vm::FeltEffect* felt : shown) lines.push_back(lineOf(world, *felt, winners));
  if (folds) lines.push_back(fmt::format("  {} inactive, which --all lists", inactive));
  return lines;
}

}  // namespace pbml::host
