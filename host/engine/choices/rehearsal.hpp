#pragma once

#include <compare>
#include <map>
#include <memory>
#include <vector>

#include "vm/game.hpp"
#include "vm/schedule/trials.hpp"

namespace pbml::host {

/// Where in a turn an order runs. Earlier places compare as less.
struct Timing {
  enum class Kind : uint8_t {
    /// As the answer to the question that is open.
    Answer,
    /// In the step's own wave.
    Step,
    /// Once that has settled, while its player holds priority.
    Priority
  };

  StepId step = kNone;
  Kind kind = Kind::Step;

  auto operator<=>(const Timing&) const = default;  // NOLINT(modernize-use-nullptr): It means the generated code.
};

/// What copying the game costs, in the units of `vm::Game::effort`.
int64_t effortOfCopy(const vm::Game& game);

/// What one player's next order would meet, after the orders that they have chosen so far.
///
/// Those run on a copy of the game, with a commit between steps and after each priority order, but with no handler,
/// listener or block, and none of the other players' orders. No copy is made until an order needs one.
class Rehearsal {
 public:
  /// Begins again without orders. The game must be settled, and must not change while this is in use.
  void open(vm::Game& game, vm::Ref player);

  vm::Game& game() const { return *game_; }
  vm::Ref player() const { return player_; }
  vm::Moment momentOf(Timing timing) const;

  /// Adds an order, after the others of its timing. The rules see it run at `moment`.
  void add(const vm::Order& order, Timing timing, const vm::Moment& moment);
  bool hasAnswer() const { return hasAnswer_; }
  /// The `vm::Game::effort` of its copies since `open`, and of making them.
  int64_t effort() const;

  /// The game, or a copy of it, as a further order of that timing would find it. It lasts until the next call.
  vm::Game& gameAt(Timing timing);
  vm::Trials& at(Timing timing) { return gameAt(timing).trials(); }

 private:
  struct ChosenOrder {
    vm::Order order;
    vm::Moment moment;
  };
  struct Copy {
    Timing timing;
    std::unique_ptr<vm::Game> game;
    int64_t effortAtFirst = 0;
  };

  Copy copyFor(Timing timing);
  void dropCopy(std::vector<Copy>::iterator copy);
  bool statesMayLag(Timing timing) const;
  void catchUpStates(vm::Trials& trials, Timing timing) const;
  void runOrdersUpTo(vm::Trials& trials, Timing timing);
  void run(vm::Trials& trials, Timing timing, ChosenOrder& chosen) const;

  vm::Game* game_ = nullptr;
  vm::Ref player_ = vm::kNull;
  vm::Moment now_;
  /// Only those whose bodies run.
  std::multimap<Timing, ChosenOrder> chosen_;
  /// The oldest first.
  std::vector<Copy> copies_;
  /// A copy that is no longer needed, whose memory the next one takes over.
  std::unique_ptr<vm::Game> spare_;
  /// Of making copies, and of those that are dropped.
  int64_t effort_ = 0;
  bool hasAnswer_ = false;
  /// A commit has met a run-time error, so nothing can be said of what follows the chosen orders.
  bool failed_ = false;
};

}  // namespace pbml::host
