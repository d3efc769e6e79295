#pragma once

#include <deque>
#include <vector>

#include <span>
#include "vm/choices/draft.hpp"
#include "vm/schedule/order_runner.hpp"
#include "vm/schedule/settler.hpp"

namespace pbml::vm {

/// Puts each player's oldest question, and finds an answer to each that would be accepted if it ran alone.
class Asker : private DomainSource {
 public:
  Asker(const Image& image, GameState& state, Wave& wave, Settler& settler, OrderRunner& orders)
      : image_(image), state_(state), wave_(wave), settler_(settler), orders_(orders) {}

  struct Answer {
    Ref player;
    Order* order;
  };

  /// In a settled game. False if it must wait for `Progress::awaitedAnswers`.
  bool gatherAnswers(OrderSource& source);
  /// In canonical order. There are none if every question has lapsed.
  std::span<const Answer> answers() const { return answers_; }
  /// Once they have run: drops the questions whose answers were accepted.
  void closeAnswered();

  /// Those in the domains of an open question, which its player is shown. Ascending.
  std::vector<Ref> objectsOffered(const Question& question);

 private:
  /// How far it looks through the ways to answer. Looking further would cost more than asking in vain.
  static constexpr int64_t kMostChoicesTried = 10'000;

  enum class Outcome : uint8_t { Answered, Awaited, Lapsed };

  void findDomain(Ref subject, const Command& command, std::span<const Value> earlier, Domain& domain) override;
  /// Lets the player's questions lapse until the oldest is one that can be put.
  void skipLapsed(Ref player);
  void collectObjects(std::vector<Ref>& objects, int64_t& effort);
  bool canBePut(Question& question);
  void beginDraft(const Question& question);
  Outcome findAnswer(const Question& question, OrderSource& source);
  Outcome drawAnswer(const Question& question);
  /// Makes the complete draft the answer, if it passes its trial.
  bool offerDraft(const Question& question);
  bool offer(const Question& question, Order& order);
  void tell(const Question& question, bool lapses) const;

  const Image& image_;
  GameState& state_;
  Wave& wave_;
  Settler& settler_;
  OrderRunner& orders_;
  Draft draft_;
  std::vector<Answer> answers_;
  /// The answers that no player gave.
  std::deque<Order> madeUp_;
};

}  // namespace pbml::vm
