#include "host/engine/bots/search.hpp"

#include <algorithm>

namespace pbml::host {

namespace {

/// A clock would make the bot's play depend on the machine.
constexpr int64_t kEffortOfSecond = 60'000'000;
constexpr int64_t kMostEffortOfPlayout = kEffortOfSecond / 60;
constexpr int64_t kMostPlayoutsUnasked = 20'000;

/// Larger batches keep more threads busy, but learn later from one another.
int64_t sizeOfBatch(int64_t played) { return std::clamp<int64_t>(played / 32 * 2, 4, 1'024); }

}  // namespace

Search::Search(const Vocabulary& vocabulary, int jobs) : threads_(jobs) {
  while (playouts_.size() < threads_.count()) playouts_.emplace_back(vocabulary);
}

SearchTree Search::run(const SearchRoot& root, int64_t playouts, uint64_t seed) {
  SearchTree tree;
  const int64_t wanted = playouts == 0 ? kMostPlayoutsUnasked : playouts;
  int64_t effort = 0;
  bool ranAway = false;
  for (int64_t played = 0; played < wanted && !ranAway && (playouts != 0 || effort < kEffortOfSecond);) {
    const auto count = static_cast<size_t>(std::min(sizeOfBatch(played), wanted - played));
    if (results_.size() < count) results_.resize(count);
    const auto play = [&](size_t index, size_t thread, std::vector<std::string>* story = nullptr) {
      playouts_[thread].run(root, tree, extendKey(seed, static_cast<uint64_t>(played) + index), kMostEffortOfPlayout,
                            results_[index], story);
    };
    if (threads_.count() > 1) threads_.forEach(count, play);
    for (size_t index = 0; index < count && threads_.count() == 1; ++index) play(index, 0);

    for (size_t index = 0; index < count && !error_; ++index) {
      if (results_[index].error) play(index, 0, &error_.emplace(PlayoutError{*results_[index].error, {}}).story);
    }
    for (const PlayoutResult& result : std::span(results_).first(count)) {
      if (!result.scores.empty()) tree.add(result.path, result.scores);
      effort += result.effort;
      ranAway = ranAway || result.ranAway;
    }
    played += static_cast<int64_t>(count);
  }
  return tree;
}

}  // namespace pbml::host
