#include "host/frontends/sim/results.hpp"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <fmt/format.h>
#include "core/json/writer.hpp"
#include "core/text/format_float.hpp"
#include "core/text/terminal_text.hpp"
#include "host/engine/bots/bots.hpp"
#include "host/engine/report/text_table.hpp"

namespace pbml::sim {
namespace {

/// One line of the results.
struct Measure {
  std::string kind;
  std::string name;
  int64_t count = 0;
  Estimate estimate;
  /// Null for a rate.
  const Figure* figure = nullptr;

  bool countsWins() const { return kind == "wins" || kind == "bot" || kind == "strategy"; }
};

Measure rateOf(const Tally& tally, std::string kind, std::string name, int64_t count) {
  return {std::move(kind), std::move(name), count, estimateRate(count, tally.games - tally.failed)};
}

Measure meanOf(std::string kind, std::string name, const Figure& figure) {
  return {std::move(kind), std::move(name), figure.count, figure.estimate(), &figure};
}

std::vector<Measure> measuresOf(const Results& results) {
  const Tally& tally = results.tally;
  const Plan& plan = results.plan;
  std::vector<Measure> measures;
  for (size_t seat = 0; seat < plan.bots.size(); ++seat) {
    const std::string name = plan.rotates ? fmt::format("seat {}", seat + 1) : plan.bots[seat];
    measures.push_back(rateOf(tally, "wins", name, tally.wins[seat]));
  }
  const auto addWins = [&](const char* kind, const std::vector<std::string>& names,
                           std::map<std::string, int64_t> wins) {
    for (auto name = names.begin(); name != names.end(); ++name) {
      if (std::find(names.begin(), name, *name) == name) measures.push_back(rateOf(tally, kind, *name, wins[*name]));
    }
  };
  if (plan.rotates) addWins("bot", plan.bots, tally.winsOfBots);
  addWins("strategy", plan.strategies, tally.winsOfStrategies);
  measures.push_back(rateOf(tally, "drawn", "", tally.drawn));
  measures.push_back(rateOf(tally, "unfinished", "", tally.unfinished));
  measures.push_back(meanOf("length", "", tally.length));
  for (const auto& [name, figure] : tally.records) measures.push_back(meanOf("record", name, figure));
  return measures;
}

std::string commandFor(const Results& results, const Failure& failure) {
  const std::string& command = results.commands[static_cast<size_t>(failure.seed) % results.commands.size()];
  return fmt::format("{} --seed {} --turns {}", command, failure.seed, failure.turn);
}

/// Each kind of `Part`, and what the table says of those that no game reached.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kKindsOfPart = {
    {{"commands", "Commands never accepted"},
     {"handlers", "Handlers and listeners never run"},
     {"states", "States never entered"}}};

std::vector<std::string> unreached(const Results& results, std::string_view kind) {
  std::vector<std::string> names;
  const std::string& reached = results.tally.reached;
  for (size_t part = 0; part < std::min(results.parts.size(), reached.size()); ++part) {
    if (reached[part] == '0' && results.parts[part].kind == kind) names.push_back(results.parts[part].name);
  }
  return names;
}

std::string unreachedAsText(const Results& results) {
  std::string text;
  for (const auto& [kind, heading] : kKindsOfPart) {
    const std::vector<std::string> names = unreached(results, kind);
    if (!names.empty()) text += escapeForTerminal(fmt::format("{}: {}", heading, fmt::join(names, ", "))) + '\n';
  }
  return text.empty() ? text : '\n' + text;
}

std::string rounded(std::optional<double> number, const Measure& measure) {
  if (!number) return "-";
  const bool isOrdinary = *number == 0 || (std::abs(*number) >= 0.001 && std::abs(*number) < 1e15);
  return isOrdinary || measure.figure == nullptr ? fmt::format("{:.3f}", *number) : fmt::format("{:.3e}", *number);
}

std::string labelInTable(const Measure& measure) {
  if (measure.kind == "strategy") return "strategy " + measure.name + " wins";
  if (measure.countsWins()) return measure.name + " wins";
  if (measure.kind == "length") return "turns in a game";
  return measure.kind == "record" ? measure.name : measure.kind;
}

void writeMeasure(JsonWriter& json, const Measure& measure) {
  json.object([&] {
    if (measure.countsWins() || measure.kind == "record") json.member("name", measure.name);
    json.member(measure.countsWins() ? "wins" : "count", measure.count);
    json.member(measure.figure == nullptr ? "rate" : "mean", measure.estimate.value);
    json.member("low", measure.estimate.low);
    json.member("high", measure.estimate.high);
    if (measure.figure == nullptr) return;
    json.member("min", measure.count == 0 ? std::nullopt : std::optional(measure.figure->least));
    json.member("max", measure.count == 0 ? std::nullopt : std::optional(measure.figure->greatest));
  });
}

/// A spreadsheet would run a name that begins like a formula.
std::string csvCell(std::string_view name) {
  std::string text = escapeForTerminal(name);
  if (text.find_first_of("=+-@\t") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
  csv_write(quoted.data(), quoted.size(), text.data(), text.size());
  return quoted;
}

}  // namespace

Tally totalOf(const Plan& plan, std::span<const Tally> blocks) {
  Tally total;
  total.wins.resize(plan.bots.size());
  for (const Tally& block : blocks) total.merge(block);
  return total;
}

std::vector<std::string> noticesOf(const Results& results) {
  std::vector<std::string> notices;
  for (const auto& [kind, notice] : results.tally.notices) {
    const bool isOfOneGame = kind == static_cast<int>(host::BotNotice::PlayoutFailed);
    notices.push_back(notice.error + (isOfOneGame ? ". The real game was:\n  " + commandFor(results, notice) : ""));
  }
  return notices;
}

std::string failuresAsText(const Results& results) {
  constexpr size_t kMostShown = 100;
  const std::span<const Failure> failures = results.tally.failures;
  std::string text;
  for (const Failure& failure : failures.first(std::min(failures.size(), kMostShown))) {
    text += fmt::format("seed {} failed: {}\n  {}\n", failure.seed, escapeForTerminal(failure.error),
                        escapeForTerminal(commandFor(results, failure)));
  }
  if (failures.size() > kMostShown) {
    text += fmt::format("and {} more; --format json lists the first {}\n",
                        results.tally.failed - static_cast<int64_t>(kMostShown), kMostFailuresKept);
  }
  return text;
}

namespace {

std::string tableOf(const Results& results) {
  const Tally& tally = results.tally;
  host::TextTable rates({"outcome", "games", "rate", "95% from", "to"});
  host::TextTable means({"figure", "count", "mean", "95% from", "to", "min", "max"});
  for (const Measure& measure : measuresOf(results)) {
    std::vector<std::string> row = {labelInTable(measure), std::to_string(measure.count),
                                    rounded(measure.estimate.value, measure), rounded(measure.estimate.low, measure),
                                    rounded(measure.estimate.high, measure)};
    if (measure.figure != nullptr) {
      for (const double extreme : {measure.figure->least, measure.figure->greatest}) {
        row.push_back(measure.count == 0 ? "-" : fmt::format("{:.6g}", extreme));
      }
    }
    (measure.figure == nullptr ? rates : means).addRow(row);
  }
  std::string text = fmt::format("{} game{} (seeds {} to {}, at most {} turns each), {} failed\n\n{}\n{}", tally.games,
                                 tally.games == 1 ? "" : "s", results.plan.firstSeed, results.plan.lastSeed,
                                 results.plan.turns, tally.failed, rates.text(""), means.text(""));
  if (tally.refusedOrders > 0)
    text += fmt::format("\nOrders refused: {}. `pbml run` lists those of one game.\n", tally.refusedOrders);
  text += unreachedAsText(results);
  return tally.failed == 0 ? text : text + '\n' + failuresAsText(results);
}

void writeResults(JsonWriter& json, const Results& results) {
  const Tally& tally = results.tally;
  const std::vector<Measure> measures = measuresOf(results);
  const auto writeAllOfKind = [&](std::string_view kind) {
    for (const Measure& measure : measures) {
      if (measure.kind == kind) writeMeasure(json, measure);
    }
  };
  json.object([&] {
    if (!results.plan.options.empty()) {
      json.key("options").object([&] {
        for (const auto& [name, value] : results.plan.options) json.member(name, value);
      });
    }
    json.member("games", tally.games);
    json.member("failed", tally.failed);
    json.member("seeds", std::array{results.plan.firstSeed, results.plan.lastSeed});
    json.member("turns", results.plan.turns);
    json.member("confidence", 0.95);
    json.key("seats").list([&] { writeAllOfKind("wins"); });
    if (results.plan.rotates) json.key("bots").list([&] { writeAllOfKind("bot"); });
    if (!results.plan.strategies.empty()) json.key("strategies").list([&] { writeAllOfKind("strategy"); });
    for (const std::string_view kind : {"drawn", "unfinished", "length"}) {
      json.key(kind);
      writeAllOfKind(kind);
    }
    json.key("records").list([&] { writeAllOfKind("record"); });
    json.member("refusedOrders", tally.refusedOrders);
    json.key("unreached").object([&] {
      for (const auto& kind : kKindsOfPart) json.member(kind.first, unreached(results, kind.first));
    });
    json.key("failures").list(tally.failures, [&](const Failure& failure) {
      json.object([&] {
        json.member("seed", failure.seed);
        json.member("turn", failure.turn);
        json.member("error", failure.error);
        json.member("command", commandFor(results, failure));
      });
    });
  });
}

std::string rowsAsCsv(const Results& results) {
  std::string end;
  for (const auto& [name, value] : results.plan.options) end += ',' + csvCell(value);
  const auto cell = [](std::optional<double> number) { return number ? formatFloat(*number) : ""; };
  std::string text =
      fmt::format("games,,{0},,,,,{2}\nfailed,,{1},,,,,{2}\n", results.tally.games, results.tally.failed, end);
  for (const Measure& measure : measuresOf(results)) {
    const bool hasExtremes = measure.figure != nullptr && measure.count > 0;
    text += fmt::format("{},{},{},{},{},{},{},{}{}\n", measure.kind, csvCell(measure.name), measure.count,
                        cell(measure.estimate.value), cell(measure.estimate.low), cell(measure.estimate.high),
                        hasExtremes ? cell(measure.figure->least) : "",
                        hasExtremes ? cell(measure.figure->greatest) : "", end);
  }
  return text;
}

}  // namespace

std::string resultsAsTable(std::span<const Results> runs) {
  std::string text;
  for (const Results& results : runs) {
    if (!text.empty()) text += '\n';
    for (const auto& [name, value] : results.plan.options)
      text += escapeForTerminal(fmt::format("{}={}", name, value)) + '\n';
    text += tableOf(results);
  }
  return text;
}

std::string resultsAsJson(std::span<const Results> runs) {
  std::string text;
  JsonWriter json(text, JsonLayout::Lines);
  const auto write = [&](const Results& results) { writeResults(json, results); };
  runs.size() == 1 ? write(runs.front()) : json.list(runs, write);
  return text + '\n';
}

std::string resultsAsCsv(std::span<const Results> runs) {
  std::string text = "kind,name,count,value,low,high,min,max";
  for (const auto& [name, value] : runs.front().plan.options) text += ',' + csvCell(name);
  text += '\n';
  for (const Results& results : runs) text += rowsAsCsv(results);
  return text;
}

}  // namespace pbml::sim
