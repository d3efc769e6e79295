#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/engine/bots/search_tree.hpp"
#include "vm/schedule/order.hpp"

namespace pbml::host {

/// The decision that a search is about. The game is calling its `OrderSource`.
struct SearchRoot {
  const vm::Game& game;
  vm::Ref player = vm::kNull;
  Occasion occasion = Occasion::Turn;

  /// That of the player's choices here.
  ChoiceKey key() const { return keyOf(0, player, occasion); }
  static ChoiceKey keyOf(ChoiceKey history, vm::Ref player, Occasion occasion) {
    return extendKey(extendKey(history, static_cast<uint64_t>(player)), static_cast<uint64_t>(occasion));
  }
};

struct PlayoutResult {
  SearchTree::Path path;
  /// From 0 to 1, for each player who is in at the root. Empty if the game failed.
  std::vector<double> scores;
  int64_t effort = 0;
  /// The first run-time error, whether it ended the game or only an order.
  std::optional<Diagnostic> error;
  /// Whether that was the limit on steps or memory, which other playouts would be as slow to reach.
  bool ranAway = false;
};

/// Plays copies of a game onwards, for all players: by the tree as far as it goes, and then at random. It is for one
/// thread at a time, and what it does depends only on what `run` is given.
class Playout : private vm::OrderSource {
 public:
  explicit Playout(const Vocabulary& vocabulary);

  /// It is cut off at the end of the turn in which its effort passes `mostEffort`. A `story` gets a line for each
  /// order.
  void run(const SearchRoot& root, const SearchTree& tree, uint64_t seed, int64_t mostEffort, PlayoutResult& result,
           std::vector<std::string>* story = nullptr);

 private:
  /// A player's orders. Those past `count` are kept only for their memory.
  struct Hand {
    std::vector<vm::Order> orders;
    size_t count = 0;
  };
  struct Seated {
    Hand forSteps;
    /// A priority order or an answer, which the game has been given.
    Hand atStop;
  };

  void play(const SearchRoot& root, int64_t mostEffort);
  void score(int64_t turns);
  int64_t effortSoFar() const;
  Seated& seated(vm::Ref player);
  void choose(vm::Ref player, Occasion occasion, Hand& hand, bool mayFollowTree);
  void take(const OrderBuilder& builder, const vm::Draft& draft);
  vm::Decision actAtStop(vm::Ref player, Occasion occasion);
  /// Notes any error that its orders met, and gives whether one was rejected.
  bool empty(Hand& hand);
  /// Lets later choices depend on those made so far.
  void revealChoices();

  void turnBegins() override;
  std::span<vm::Order* const> orders(vm::Ref player, StepId step) override;
  vm::Decision decide(vm::Ref holder, StepId step, bool prompted) override;
  vm::Decision answer(const vm::Question& question) override;
  void answersRan() override;
  void turnEnds() override;

  const Vocabulary& vocabulary_;
  Lots lots_;
  Chooser chooser_;
  Explorer explorer_{lots_};
  std::unique_ptr<vm::Game> game_;
  std::vector<vm::Ref> players_;
  std::vector<Seated> seats_;
  std::vector<vm::Order*> due_;
  Hand* filling_ = nullptr;
  PlayoutResult* result_ = nullptr;
  std::vector<std::string>* story_ = nullptr;
  ChoiceKey history_ = 0;
  /// What players have chosen at the same time, and so must not yet know of one another.
  ChoiceKey unrevealed_ = 0;
  bool isInTree_ = true;
  /// In a turn that began before the root, orders for its steps are drawn as the steps come.
  bool hasBegunTurn_ = false;
  int64_t effortOfTurns_ = 0;
};

}  // namespace pbml::host
