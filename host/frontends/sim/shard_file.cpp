#include "host/frontends/sim/shard_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include <fmt/ranges.h>
#include "core/text/decode.hpp"
#include "host/engine/session/seed.hpp"
#include "host/engine/snapshot/errors.hpp"
#include "host/engine/snapshot/record_json.hpp"

namespace pbml::sim {

using snapshot::RecordOf;
using snapshot::visitNamed;

PBML_RECORD(Plan, rules, bots, firstSeed, lastSeed, turns, limits, options, strategies, rotates)
PBML_RECORD(Part, kind, name)
PBML_RECORD(Shard, number, count)
PBML_RECORD(Failure, seed, turn, error)
PBML_RECORD(Figure, games, count, sum, least, greatest, residualsSquared, residualsByCount, countsSquared)
PBML_RECORD(Tally, games, failed, unfinished, drawn, refusedOrders, wins, winsOfBots, winsOfStrategies, reached,
            notices, length, records, failures)

void visitFields(RecordOf<ShardFile> auto& file, auto&& visit) {
  auto& [unsavedPath, release, plan, commands, parts, shard, blocks] = file;
  visitNamed(visit, "release, plan, commands, parts, shard, blocks", release, plan, commands, parts, shard, blocks);
}

namespace {

constexpr std::string_view kShardFormat = "pbml sim shard 2";

std::string contentOf(const ShardFile& file) {
  std::string text;
  JsonWriter json(text);
  snapshot::writeRecord(json, file);
  return text;
}

std::string checksumOf(std::string_view content) {
  return fmt::format("{:02x}", fmt::join(host::seedFromText(content), ""));
}

bool isConsistent(const ShardFile& file) {
  const Plan& plan = file.plan;
  const Shard& shard = file.shard;
  return !file.commands.empty() && plan.firstSeed >= 0 && plan.firstSeed <= plan.lastSeed &&
         plan.lastSeed < INT64_MAX && shard.number >= 1 && shard.number <= shard.count && shard.count <= kMostShards &&
         static_cast<int64_t>(file.blocks.size()) == shard.endBlock(plan) - shard.firstBlock(plan);
}

/// Empty if both are parts of one run.
std::string_view differenceBetween(const ShardFile& one, const ShardFile& other) {
  if (one.release != other.release) return "releases of pbml";
  if (one.plan.rules != other.plan.rules) return "rules";
  if (one.plan.bots != other.plan.bots) return "bots";
  if (one.plan.strategies != other.plan.strategies) return "strategies";
  if (one.plan.rotates != other.plan.rotates) return "--rotate";
  if (one.plan.firstSeed != other.plan.firstSeed || one.plan.lastSeed != other.plan.lastSeed) return "seeds";
  if (one.plan.turns != other.plan.turns) return "--turns";
  if (one.plan.limits != other.plan.limits) return "limits";
  if (one.plan.options != other.plan.options) return "options";
  return one.shard.count != other.shard.count ? "numbers of shards" : "";
}

/// The files are of one run, and in order.
void requireEachOnce(const std::vector<ShardFile>& files) {
  constexpr size_t kMostNamed = 20;
  const auto numberOf = [](const ShardFile& file) { return file.shard.number; };
  const int64_t count = files.front().shard.count;
  if (const auto twin = std::ranges::adjacent_find(files, {}, numberOf); twin != files.end()) {
    throw BadShards(fmt::format("shard {}/{} is repeated: it is in {} and in {}", twin->shard.number, count, twin->path,
                                (twin + 1)->path));
  }
  std::vector<int64_t> missing;
  for (int64_t number = 1; number <= count && missing.size() < kMostNamed; ++number) {
    if (!std::ranges::binary_search(files, number, {}, numberOf)) missing.push_back(number);
  }
  if (missing.empty()) return;
  const bool hasMore = files.size() + missing.size() < static_cast<size_t>(count);
  throw BadShards(fmt::format("of the {} shards, these are missing: {}{}", count, fmt::join(missing, ", "),
                              hasMore ? ", ..." : ""));
}

}  // namespace

std::string encodeShard(const ShardFile& file) {
  const std::string content = contentOf(file);
  std::string text;
  JsonWriter json(text);
  json.object([&] {
    json.member("format", kShardFormat);
    json.member("checksum", checksumOf(content));
    json.key("content").verbatim(content);
  });
  return text + '\n';
}

ShardFile decodeShard(std::string path, std::string_view bytes) {
  const std::string damaged = path + " is damaged, or was not written by `pbml sim --shard`";
  const nlohmann::json document = nlohmann::json::parse(decodeText(bytes).text, nullptr, false);
  try {
    const snapshot::JsonView json(document, path);
    if (json["format"].text() != kShardFormat) throw BadShards(path + " is from another release of pbml");
    ShardFile file;
    snapshot::parseRecord(json["content"], file);
    if (json["checksum"].text() != checksumOf(contentOf(file)) || !isConsistent(file)) throw BadShards(damaged);
    file.path = std::move(path);
    return file;
  } catch (const snapshot::BadState&) {
    throw BadShards(damaged);
  }
}

Results mergeShards(std::vector<ShardFile> files) {
  for (const ShardFile& file : files) {
    const std::string_view difference = differenceBetween(files.front(), file);
    if (difference.empty()) continue;
    throw BadShards(fmt::format("{} and {} do not match: they were run with different {}", files.front().path,
                                file.path, difference));
  }
  std::ranges::stable_sort(files, {}, [](const ShardFile& file) { return file.shard.number; });
  requireEachOnce(files);
  std::vector<Tally> blocks;
  for (ShardFile& file : files) std::ranges::move(file.blocks, std::back_inserter(blocks));
  return {files.front().plan, files.front().commands, files.front().parts, totalOf(files.front().plan, blocks)};
}

}  // namespace pbml::sim
