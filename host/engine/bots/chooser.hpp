#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "host/engine/bots/lots.hpp"
#include "host/engine/choices/order_builder.hpp"
#include "host/engine/orders/strategist.hpp"
#include "host/engine/rules/vocabulary.hpp"

namespace pbml::host {

/// Makes a `Chooser`'s choices, in place of chance.
class Guide {
 public:
  virtual ~Guide() = default;

  /// Which of several choices to try. With `leansToFirst`, another needs clear evidence.
  virtual size_t pick(std::span<const ChoiceKey> choices, bool leansToFirst) = 0;
  /// Ends the latest pick that has not been ended. It is dead if it led to no legal order.
  virtual void endPick(bool isDead) = 0;
};

/// Puts a bot's orders together, one choice at a time, and backs out of those that lead to no legal order.
class Chooser {
 public:
  struct Request {
    vm::Ref player = vm::kNull;
    Occasion occasion = Occasion::Turn;
    /// Null to draw every choice.
    Guide* guide = nullptr;
    /// From which the keys of the choices are made.
    ChoiceKey key = 0;
    /// If false, the holder of priority acts whenever they can.
    bool mayPass = true;
  };
  /// Is given the builder whenever its draft is an order that has been chosen.
  using OrderTaker = std::function<void(const OrderBuilder&, const vm::Draft&)>;

  Chooser(const Vocabulary& vocabulary, Lots& lots, OrderTaker take)
      : vocabulary_(vocabulary), lots_(lots), take_(std::move(take)) {}

  /// Gives a key for all that was chosen.
  ChoiceKey choose(vm::Game& game, const Request& request);
  bool mustOrder(vm::Game& game, vm::Ref player) const;
  /// In the units of `vm::Game::effort`, what all its choosing has cost besides the game's own.
  int64_t effort() const { return effort_; }

 private:
  /// An object that may take orders, and how many it has been given.
  struct Subject {
    vm::Ref object = vm::kNull;
    /// It stands for the object in keys.
    uint64_t name = 0;
    uint64_t orders = 0;
  };

  /// Tries choices below `count`, until `attempt(index, key)` is true of one. `nameOf(index)` tells them apart.
  template <typename NameOf, typename Attempt>
  bool tryChoices(ChoiceKey key, size_t count, const NameOf& nameOf, const Attempt& attempt, bool leansToFirst = false);
  template <typename NameOf, typename Attempt>
  bool tryGuided(ChoiceKey key, size_t count, const NameOf& nameOf, const Attempt& attempt, bool leansToFirst);
  void findSubjects();
  void chooseForTurn();
  /// These three give false if no order came of it.
  bool orderAnySubject(bool mayDecline);
  bool orderSubject(Subject& subject);
  bool finishDraft(ChoiceKey key);
  bool isAllowed(const Offer& offer);

  const Vocabulary& vocabulary_;
  Lots& lots_;
  OrderTaker take_;
  OrderBuilder builder_;
  Request request_;
  std::vector<Subject> subjects_;
  std::vector<Offer> offers_;
  /// What `botMay` has said of each command for this request.
  std::vector<std::pair<const Command*, bool>> allowed_;
  ChoiceKey chosen_ = 0;
  size_t orders_ = 0;
  int64_t triesLeft_ = 0;
  int64_t effort_ = 0;
};

}  // namespace pbml::host
