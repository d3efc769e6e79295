#include "host/frontends/inspect/audit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <fmt/format.h>
#include "core/text/terminal_text.hpp"
#include "vm/value/fault.hpp"

namespace pbml::host {
namespace {

/// Canonical, reversed, and some drawn at random. The first two put every pair of actors both ways round.
constexpr uint64_t kActorOrders = 6;

using Hashes = std::unordered_map<uint64_t, uint64_t>;

uint64_t hashAt(const Hashes& hashes, uint64_t key) {
  const auto found = hashes.find(key);
  return found == hashes.end() ? 0 : found->second;
}

bool resultsDiffer(const RunRecord& left, const RunRecord& right) {
  return left.state != right.state || left.output != right.output ||
         std::ranges::any_of(left.contested, [&](const auto& entry) {
           return right.contested.contains(entry.first) && right.contested.at(entry.first) != entry.second;
         });
}

bool leftATrace(const Race& race, const RunRecord& run, const RunRecord& other) {
  return std::ranges::any_of(race.witnesses,
                             [&](uint64_t key) { return hashAt(run.evidence, key) != hashAt(other.evidence, key); });
}

/// The races of two runs with different results that explain the difference.
std::vector<const Race*> culprits(const RunRecord& left, const RunRecord& right) {
  std::vector<const Race*> traced;
  std::vector<const Race*> reads;
  for (const RunRecord* run : {&left, &right}) {
    for (const auto& [places, race] : run->races) {
      if (leftATrace(race, left, right)) traced.push_back(&race);
      if (race.otherReads) reads.push_back(&race);
    }
  }
  // Printing, creating and destroying leave no trace of who did them.
  return traced.empty() ? reads : traced;
}

/// Where two runs first give an event to different `instead` listeners.
std::optional<Race> firstOtherReplacer(const RunRecord& left, const RunRecord& right) {
  const auto areAlike = [](const Replacement& one, const Replacement& other) {
    return one.span == other.span && one.replacer == other.replacer;
  };
  const auto [one, other] = std::ranges::mismatch(left.replacements, right.replacements, areAlike);
  if (one == left.replacements.end() || other == right.replacements.end()) return std::nullopt;
  return Race{one->span, other->span, false, one->event, one->moment, one->replacer, other->replacer, {}, true};
}

Span lineOf(const SourceSet& sources, Span span) {
  if (!span.valid()) return span;
  const uint32_t start = sources[span.file].lineStart(sources[span.file].position(span.begin).line);
  return {span.file, start, start};
}

std::string placeWithLine(const SourceSet& sources, Span span, const std::string& deed) {
  constexpr size_t kLongestLine = 160;
  if (!span.valid()) return escapeForTerminal(deed) + '\n';
  std::string_view line = sources[span.file].line(sources[span.file].position(span.begin).line);
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  return fmt::format("{}\n    {}\n", escapeForTerminal(sources.describe(span) + ": " + deed),
                     escapeForTerminal(abbreviate(line, kLongestLine)));
}

}  // namespace

void Auditor::examine(const Scene& scene) {
  const RunRecord canonical = play(scene, 0);
  for (uint64_t order = 1; order < kActorOrders; ++order) {
    const RunRecord other = play(scene, order);
    if (canonical.races.empty() && other.races.empty() && canonical.replacements.empty()) return;
    if (!resultsDiffer(canonical, other)) continue;
    for (const Race* race : culprits(canonical, other)) keep(*race);
    if (const std::optional<Race> race = firstOtherReplacer(canonical, other)) keep(*race);
  }
}

RunRecord Auditor::play(const Scene& scene, uint64_t actorOrder) const {
  RaceWatcher watcher;
  vm::GameOptions options = options_;
  options.observer = &watcher;
  options.console = &watcher;
  options.actorOrder = actorOrder;
  Session session(rules_, options);
  watcher.watch(session);
  try {
    scene(session);
  } catch (const vm::Fault& fault) {
    if (actorOrder == 0 || fault.outOfMemory) throw;
    return watcher.finishWithError(fault.diagnostic());
  }
  return watcher.finish();
}

void Auditor::keep(const Race& race) {
  const Span write = lineOf(rules_.program().sources, race.write);
  const Span other = lineOf(rules_.program().sources, race.other);
  findings_.try_emplace({std::min(write, other), std::max(write, other)}, race);
}

std::vector<Race> Auditor::findings() const {
  std::vector<Race> races;
  races.reserve(findings_.size());
  for (const auto& [lines, race] : findings_) races.push_back(race);
  return races;
}

std::string findingAsText(const Race& race, const SourceSet& sources) {
  if (race.betweenReplacers) {
    return fmt::format("Who replaces `{}` first decides the result ({}):\n", race.attribute, race.moment) +
           placeWithLine(sources, race.write, race.writer + " is first, being older or declared earlier") +
           placeWithLine(sources, race.other, race.otherActor + " would replace it too") +
           "If that is not the rule you want, let one `when` give way to the other, or `ask` a player.\n";
  }
  return fmt::format("Who runs first decides the result, through `{}` ({}):\n", race.attribute, race.moment) +
         placeWithLine(sources, race.write, race.writer + " assigns it") +
         placeWithLine(sources, race.other, race.otherActor + (race.otherReads ? " reads it" : " assigns it too")) +
         "To make it fair, write it with `set`, `add` or `remove`, which wait for the commit.\n";
}

}  // namespace pbml::host
