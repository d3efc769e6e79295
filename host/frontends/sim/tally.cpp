#include "host/frontends/sim/tally.hpp"

#include <algorithm>

namespace pbml::sim {

int64_t Plan::blockCount() const {
  constexpr int64_t kMostBlocks = 4096;
  return std::min(games(), kMostBlocks);
}

int64_t Plan::blockStart(int64_t block) const {
  return firstSeed + games() / blockCount() * block + games() % blockCount() * block / blockCount();
}

void Tally::merge(const Tally& other) {
  games += other.games;
  failed += other.failed;
  unfinished += other.unfinished;
  drawn += other.drawn;
  refusedOrders += other.refusedOrders;
  wins.resize(std::max(wins.size(), other.wins.size()));
  for (size_t seat = 0; seat < other.wins.size(); ++seat) wins[seat] += other.wins[seat];
  for (const auto& [bot, count] : other.winsOfBots) winsOfBots[bot] += count;
  for (const auto& [strategy, count] : other.winsOfStrategies) winsOfStrategies[strategy] += count;
  reached.resize(std::max(reached.size(), other.reached.size()), '0');
  std::ranges::transform(other.reached, reached, reached.begin(),
                         [](char one, char two) { return std::max(one, two); });
  notices.insert(other.notices.begin(), other.notices.end());
  length.merge(other.length);
  for (const auto& [name, figure] : other.records) records[name].merge(figure);
  for (const Failure& failure : other.failures) {
    if (failures.size() < kMostFailuresKept) failures.push_back(failure);
  }
}

}  // namespace pbml::sim
