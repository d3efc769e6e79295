#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "host/engine/bots/chooser.hpp"

namespace pbml::host {

/// What playouts have shown of the choices that they made. A choice's key stands for the way to it, so the tree needs
/// no links, and choices that players make at the same time are weighed apart.
class SearchTree {
 public:
  struct Branch {
    /// Of the scores of the player who chose it.
    double sum = 0;
    double sumOfSquares = 0;
    uint32_t visits = 0;
    /// How often it led to no legal order.
    uint32_t deadEnds = 0;
    /// Whether the latest visit passed an untried way to finish the same order.
    bool hasUntried = false;
  };

  struct Visit {
    ChoiceKey key = 0;
    /// An index into the playout's scores.
    size_t player = 0;
    bool isNew = false;
    bool hasUntried = false;
  };

  /// The way of one playout through the tree.
  struct Path {
    std::vector<Visit> visits;
    std::vector<ChoiceKey> deadEnds;
  };

  /// Null if it has never been tried.
  const Branch* find(ChoiceKey key) const;
  void add(const Path& path, std::span<const double> scores);

 private:
  std::unordered_map<ChoiceKey, Branch> branches_;
};

/// Guides a playout by Thompson sampling. Being random, it spreads out playouts that read the same tree at once.
class Explorer : public Guide {
 public:
  explicit Explorer(Lots& lots) : lots_(lots) {}

  void begin(const SearchTree& tree, SearchTree::Path& path);
  /// Whose choices come next.
  void setPlayer(size_t player) { player_ = player; }
  /// Whether it has made a choice that is new to the tree.
  bool hasLeftTree() const { return hasLeftTree_; }

  size_t pick(std::span<const ChoiceKey> choices, bool leansToFirst) override;
  void endPick(bool isDead) override;

 private:
  size_t pickAmongBranches(bool leansToFirst);

  Lots& lots_;
  const SearchTree* tree_ = nullptr;
  SearchTree::Path* path_ = nullptr;
  size_t player_ = 0;
  bool hasLeftTree_ = false;
  /// The places in the path of the picks that have not been ended.
  std::vector<size_t> openPicks_;
  std::vector<const SearchTree::Branch*> branches_;
  std::vector<size_t> wanted_;
};

/// Makes the choices that a finished search is surest of.
class Exploiter : public Guide {
 public:
  Exploiter(const SearchTree& tree, Lots& lots) : tree_(tree), lots_(lots) {}

  size_t pick(std::span<const ChoiceKey> choices, bool leansToFirst) override;
  void endPick(bool /*isDead*/) override {}

 private:
  const SearchTree& tree_;
  Lots& lots_;
};

}  // namespace pbml::host
