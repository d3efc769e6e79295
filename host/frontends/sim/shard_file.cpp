#include "host/frontends/sim/shard_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>
#include <nlohmann/json.hpp>

#include <fmt/ranges.h>
#include "core/text/decode.hpp"
#include "host/engine/session/seed.hpp"

namespace pbml::sim {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, rules, bots, firstSeed, lastSeed, turns, limits, options, strategies, rotates)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Part, kind, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shard, number, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failure, seed, turn, error)

// Floats are kept as their bits, since a sum may have overflowed and JSON has no infinity.
constexpr std::array kFigureFloats = {
    &Figure::sum,          &Figure::least, &Figure::greatest, &Figure::residualsSquared, &Figure::residualsByCount,
    &Figure::countsSquared};

void to_json(nlohmann::json& json, const Figure& figure) {
  json = {figure.games, figure.count};
  for (const auto member : kFigureFloats) json.push_back(std::bit_cast<uint64_t>(figure.*member));
}

void from_json(const nlohmann::json& json, Figure& figure) {
  size_t index = 0;
  json.at(index++).get_to(figure.games);
  json.at(index++).get_to(figure.count);
  for (const auto member : kFigureFloats) figure.*member = std::bit_cast<double>(json.at(index++).get<uint64_t>());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tally, games, failed, unfinished, drawn, refusedOrders, wins, length, records,
                                   failures, winsOfBots, winsOfStrategies, reached, notices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShardFile, release, plan, commands, parts, shard, blocks)

namespace {

constexpr std::string_view kShardFormat = "pbml sim shard 2";

std::string shardText(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string checksumOf(const nlohmann::json& content) {
  return fmt::format("{:02x}", fmt::join(host::seedFromText(shardText(content)), ""));
}

/// Writing JSON out recurses, so a file is not let nest deeper than a shard does.
nlohmann::json parseShallow(const std::string& text) {
  constexpr int kDeepest = 8;
  return nlohmann::json::parse(
      text, [](int depth, nlohmann::json::parse_event_t, const nlohmann::json&) { return depth <= kDeepest; });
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
  const nlohmann::json content = file;
  return shardText({{"format", kShardFormat}, {"checksum", checksumOf(content)}, {"content", content}}) + '\n';
}

ShardFile decodeShard(std::string path, std::string_view bytes) {
  const std::string damaged = path + " is damaged, or was not written by `pbml sim --shard`";
  try {
    const nlohmann::json json = parseShallow(decodeText(bytes).text);
    if (json.at("format").get<std::string>() != kShardFormat)
      throw BadShards(path + " is from another release of pbml");
    if (json.at("checksum").get<std::string>() != checksumOf(json.at("content"))) throw BadShards(damaged);
    auto file = json.at("content").get<ShardFile>();
    if (!isConsistent(file)) throw BadShards(damaged);
    file.path = std::move(path);
    return file;
  } catch (const nlohmann::json::exception&) {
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
