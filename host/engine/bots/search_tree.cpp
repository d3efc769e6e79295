#include "host/engine/bots/search_tree.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pbml::host {

namespace {

using Branch = SearchTree::Branch;

/// The scores of all branches of one choice. Measuring against their spread suits any scale of `botScore`.
class Siblings {
 public:
  explicit Siblings(std::span<const Branch* const> branches) {
    constexpr double kLeastVariance = 1e-8;
    double visits = 0;
    double sum = 0;
    double sumOfSquares = 0;
    for (const Branch* branch : branches) {
      if (branch == nullptr) continue;
      visits += branch->visits;
      sum += branch->sum;
      sumOfSquares += branch->sumOfSquares;
    }
    if (visits == 0) return;
    mean_ = sum / visits;
    variance_ = std::max(sumOfSquares / visits - mean_ * mean_, kLeastVariance);
  }

  /// The branch's likely score, moved by so many standard errors. It starts with one visit's worth of the mean.
  double estimate(const Branch& branch, double errors) const {
    const double weight = branch.visits + 1.0;
    return (branch.sum + mean_) / weight + errors * std::sqrt(variance_ / weight);
  }

 private:
  double mean_ = 0;
  double variance_ = 0;
};

bool isVisited(const Branch* branch) { return branch != nullptr && branch->visits > 0; }

/// The visited branch with the highest estimate, or else any.
template <typename Errors>
size_t bestOf(std::span<const Branch* const> branches, Lots& lots, const Errors& errorsOf) {
  const Siblings siblings(branches);
  // Starting anywhere settles ties by lot.
  const size_t start = lots.below(branches.size());
  size_t best = start;
  double highest = std::numeric_limits<double>::lowest();
  for (size_t offset = 0; offset < branches.size(); ++offset) {
    const size_t index = (start + offset) % branches.size();
    if (!isVisited(branches[index])) continue;
    const double estimate = siblings.estimate(*branches[index], errorsOf(index));
    if (estimate <= highest) continue;
    highest = estimate;
    best = index;
  }
  return best;
}

/// The head start of a choice that is leant to, in standard errors.
double leaning(size_t index, bool leansToFirst) { return leansToFirst && index == 0 ? 2 : 0; }

}  // namespace

const Branch* SearchTree::find(ChoiceKey key) const {
  const auto found = branches_.find(key);
  return found == branches_.end() ? nullptr : &found->second;
}

void SearchTree::add(const Path& path, std::span<const double> scores) {
  for (const Visit& visit : path.visits) {
    Branch& branch = branches_[visit.key];
    const double score = scores[visit.player];
    branch.sum += score;
    branch.sumOfSquares += score * score;
    ++branch.visits;
    branch.hasUntried = visit.hasUntried;
  }
  for (const ChoiceKey key : path.deadEnds) ++branches_[key].deadEnds;
}

void Explorer::begin(const SearchTree& tree, SearchTree::Path& path) {
  tree_ = &tree;
  path_ = &path;
  path.visits.clear();
  path.deadEnds.clear();
  hasLeftTree_ = false;
  openPicks_.clear();
}

size_t Explorer::pick(std::span<const ChoiceKey> choices, bool leansToFirst) {
  branches_.clear();
  for (const ChoiceKey key : choices) branches_.push_back(tree_->find(key));
  if (std::ranges::count(branches_, nullptr) > 1) {
    for (const size_t place : openPicks_) path_->visits[place].hasUntried = true;
  }
  const size_t index = pickAmongBranches(leansToFirst);
  openPicks_.push_back(path_->visits.size());
  path_->visits.push_back({choices[index], player_, !isVisited(branches_[index])});
  return index;
}

size_t Explorer::pickAmongBranches(bool leansToFirst) {
  // A piece's one good move must not be missed because its first few were bad.
  constexpr uint32_t kVisitsForUntried = 48;
  constexpr double kBoldness = 1.5;
  wanted_.clear();
  for (size_t index = 0; index < branches_.size(); ++index) {
    const Branch* branch = branches_[index];
    // With other dice, a dead end may be open.
    const size_t odds = branch == nullptr ? 1 : size_t{branch->deadEnds} + 1;
    const bool isWanted = isVisited(branch) ? branch->hasUntried && branch->visits < kVisitsForUntried && !leansToFirst
                                            : lots_.below(odds * odds) == 0;
    if (isWanted) wanted_.push_back(index);
  }
  if (!wanted_.empty()) return wanted_[lots_.below(wanted_.size())];
  return bestOf(branches_, lots_,
                [&](size_t index) { return kBoldness * lots_.deviation() + leaning(index, leansToFirst); });
}

void Explorer::endPick(bool isDead) {
  const SearchTree::Visit& visit = path_->visits[openPicks_.back()];
  openPicks_.pop_back();
  hasLeftTree_ = hasLeftTree_ || (visit.isNew && !isDead);
  if (!isDead) return;
  path_->deadEnds.push_back(visit.key);
  path_->visits.pop_back();
}

size_t Exploiter::pick(std::span<const ChoiceKey> choices, bool leansToFirst) {
  std::vector<const Branch*> branches;
  for (const ChoiceKey key : choices) branches.push_back(tree_.find(key));
  if (leansToFirst && !isVisited(branches.front())) return 0;
  return bestOf(branches, lots_, [&](size_t index) { return leaning(index, leansToFirst) - 1; });
}

}  // namespace pbml::host
