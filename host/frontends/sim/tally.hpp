#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "host/frontends/sim/statistics.hpp"

namespace pbml::sim {

/// Which games to play. Two runs of one plan give the same result.
struct Plan {
  /// Stands for the text of the rules.
  std::string rules;
  std::vector<std::string> bots;
  int64_t firstSeed = 0;
  /// Included.
  int64_t lastSeed = 0;
  /// A game that is not over after so many turns is left unfinished.
  int64_t turns = 0;
  /// The flags that change a limit.
  std::string limits;
  /// The world's options that are set.
  std::map<std::string, std::string> options = {};
  /// One for each bot, or none if none was asked for.
  std::vector<std::string> strategies = {};
  /// Whether the bots move up one seat from each seed to the next.
  bool rotates = false;

  /// Which of `bots` has the seat.
  size_t botAt(size_t seat, int64_t seed) const {
    return rotates ? (seat + static_cast<size_t>(seed) % bots.size()) % bots.size() : seat;
  }

  int64_t games() const { return lastSeed - firstSeed + 1; }

  // Sums of floats depend on their order. So the seeds are cut into blocks that depend on the plan alone; each block is
  // tallied in order, and so are the blocks, however they are shared among threads and machines.
  int64_t blockCount() const;
  /// The first seed of a block; of the block after the last, one more than `lastSeed`.
  int64_t blockStart(int64_t block) const;
};

/// Part `number`, from 1, of `count`.
struct Shard {
  int64_t number = 1;
  int64_t count = 1;

  int64_t firstBlock(const Plan& plan) const { return plan.blockCount() * (number - 1) / count; }
  int64_t endBlock(const Plan& plan) const { return plan.blockCount() * number / count; }
};

inline constexpr int64_t kMostShards = 1'000'000;
inline constexpr size_t kMostFailuresKept = 10'000;

struct Failure {
  int64_t seed = 0;
  /// 0 for the set-up.
  int64_t turn = 0;
  /// The first line of the diagnostic.
  std::string error;
};

/// What some games came to. One that fails counts towards `failed` and `failures` alone.
struct Tally {
  int64_t games = 0;
  int64_t failed = 0;
  int64_t unfinished = 0;
  /// Games that ended without a winner.
  int64_t drawn = 0;
  int64_t refusedOrders = 0;
  /// By seat. A shared win counts for each winner.
  std::vector<int64_t> wins;
  /// By the bots' names, and by strategy: the games that any such bot won.
  std::map<std::string, int64_t> winsOfBots;
  std::map<std::string, int64_t> winsOfStrategies;
  /// See `Parts::reachedIn`. Empty if nothing is.
  std::string reached;
  /// The first of each `host::BotNotice`, with the notice as its `error`.
  std::map<int, Failure> notices;
  /// In turns, of the games that ended.
  Figure length;
  std::map<std::string, Figure> records;
  /// The first `kMostFailuresKept`, by seed.
  std::vector<Failure> failures;

  /// Adds later games.
  void merge(const Tally& other);
};

}  // namespace pbml::sim
