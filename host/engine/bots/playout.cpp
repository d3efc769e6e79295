#include "host/engine/bots/playout.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "host/engine/choices/legal_orders.hpp"

namespace pbml::host {

namespace {

constexpr int64_t kTurnsBeforeScoring = 4;
constexpr int64_t kMostTurnsOfPlayout = 200;
// What a turn costs besides its code, in the units of `vm::Game::effort`.
constexpr int64_t kEffortOfStep = 60;
constexpr int64_t kEffortOfOrder = 100;
constexpr double kUndecided = 0.5;

}  // namespace

Playout::Playout(const Vocabulary& vocabulary)
    : vocabulary_(vocabulary), chooser_(vocabulary, lots_, [this](const OrderBuilder& builder, const vm::Draft& draft) {
        take(builder, draft);
      }) {}

void Playout::run(const SearchRoot& root, const SearchTree& tree, uint64_t seed, int64_t mostEffort,
                  PlayoutResult& result, std::vector<std::string>* story) {
  lots_ = Lots(seed);
  explorer_.begin(tree, result.path);
  result_ = &result;
  story_ = story;
  result.scores.clear();
  result.error.reset();
  result.ranAway = false;
  history_ = unrevealed_ = 0;
  isInTree_ = true;
  hasBegunTurn_ = false;
  players_.assign(root.game.players().begin(), root.game.players().end());
  seats_.resize(players_.size());
  for (Seated& seat : seats_) seat.forSteps.count = seat.atStop.count = 0;
  try {
    play(root, mostEffort);
  } catch (const vm::Fault& fault) {
    result.scores.clear();
    result.error = fault.diagnostic();
    result.ranAway = fault.outOfSteps || fault.outOfMemory;
    result.effort = mostEffort;
    game_.reset();
  }
}

int64_t Playout::effortSoFar() const { return game_->effort() + chooser_.effort() + effortOfTurns_; }

void Playout::play(const SearchRoot& root, int64_t mostEffort) {
  if (!game_) game_ = std::make_unique<vm::Game>(root.game.image(), root.game.optionsForFork());
  const int64_t start = effortSoFar();
  game_->copyFrom(root.game);
  game_->reseed(lots_.seedOfGame());
  // The effort, and so the bot's play, must not depend on whether the game has just been opened.
  game_->doubtConditions();
  if (const Method* imagine = vocabulary_.hook(Hook::BotImagine)) game_->imagine(root.player, *imagine);
  // The copy's turn has begun already.
  if (root.occasion == Occasion::Turn) turnBegins();
  const int64_t mostTurns = vocabulary_.hook(Hook::BotScore) == nullptr ? kMostTurnsOfPlayout : kTurnsBeforeScoring;
  int64_t turns = 0;
  do {
    game_->runTurn(*this);
    vm::Outbox& outbox = game_->outbox();
    outbox.messages.clear();
    outbox.replies.clear();
    outbox.records.clear();
    effortOfTurns_ += kEffortOfStep * std::ssize(game_->program().steps);
  } while (++turns < mostTurns && !game_->progress().over() && effortSoFar() - start < mostEffort);
  score(turns);
  result_->effort = effortSoFar() - start + effortOfCopy(root.game);
}

void Playout::score(int64_t turns) {
  // A win is worth a little more if it comes sooner, and a loss if it comes later.
  constexpr double kFadingOfTurn = 0.004;
  const vm::Progress& progress = game_->progress();
  const Method* hook = vocabulary_.hook(Hook::BotScore);
  for (const vm::Ref player : players_) {
    double score = kUndecided;
    if (progress.over() && std::ranges::binary_search(progress.winners, player)) {
      score += kUndecided / static_cast<double>(progress.winners.size());
    } else if (std::ranges::binary_search(progress.removed, player) || (progress.over() && !progress.winners.empty())) {
      score = 0;
    } else if (!progress.over() && hook != nullptr) {
      const double given = vm::asFloat(game_->call(player, *hook).slot());
      score = std::isnan(given) ? kUndecided : std::clamp(given, 0.0, 1.0);
    }
    result_->scores.push_back(kUndecided + (score - kUndecided) / (1 + kFadingOfTurn * static_cast<double>(turns)));
  }
}

Playout::Seated& Playout::seated(vm::Ref player) {
  const auto place = std::ranges::lower_bound(players_, player);
  PBML_ASSERT(place != players_.end() && *place == player, "Nobody joins in a playout.");
  return seats_[static_cast<size_t>(place - players_.begin())];
}

void Playout::choose(vm::Ref player, Occasion occasion, Hand& hand, bool mayFollowTree) {
  filling_ = &hand;
  explorer_.setPlayer(static_cast<size_t>(&seated(player) - seats_.data()));
  unrevealed_ += chooser_.choose(*game_, {player, occasion, isInTree_ && mayFollowTree ? &explorer_ : nullptr,
                                          SearchRoot::keyOf(history_, player, occasion)});
}

void Playout::take(const OrderBuilder& builder, const vm::Draft& draft) {
  if (filling_->count == filling_->orders.size()) filling_->orders.emplace_back();
  vm::Order& order = filling_->orders[filling_->count++];
  builder.writeTo(order);
  order.line = static_cast<int64_t>(filling_->count);
  effortOfTurns_ += kEffortOfOrder;
  if (story_ == nullptr) return;
  const vm::World& world = game_->world();
  story_->push_back(fmt::format("turn {}, {}: {}", game_->progress().turn,
                                vm::asText(world.stored(builder.player(), kPlayerNameField)),
                                writeOrder(world, builder.player(), draft).text));
}

bool Playout::empty(Hand& hand) {
  bool isRejected = false;
  for (const vm::Order& order : std::span(hand.orders).first(std::exchange(hand.count, 0))) {
    isRejected = isRejected || (order.verdict != vm::Verdict::Accepted && order.verdict != vm::Verdict::Waiting);
    if (order.verdict == vm::Verdict::Failed && !result_->error) result_->error = order.error;
  }
  return isRejected;
}

void Playout::revealChoices() {
  history_ = extendKey(history_, std::exchange(unrevealed_, 0));
  isInTree_ = isInTree_ && !explorer_.hasLeftTree();
}

void Playout::turnBegins() {
  hasBegunTurn_ = true;
  if (!vocabulary_.hasStepCommands()) return;
  for (const vm::Ref player : game_->players()) choose(player, Occasion::Turn, seated(player).forSteps, true);
  revealChoices();
}

std::span<vm::Order* const> Playout::orders(vm::Ref player, StepId step) {
  Hand& hand = seated(player).forSteps;
  if (!hasBegunTurn_) {
    empty(hand);
    choose(player, Occasion::Turn, hand, false);
    unrevealed_ = 0;
  }
  due_.clear();
  for (vm::Order& order : std::span(hand.orders).first(hand.count)) {
    if (order.readings.front().command->step == step) due_.push_back(&order);
  }
  return due_;
}

// As with any bot, an order that is rejected counts as a pass, or leaves the answer to chance.
vm::Decision Playout::actAtStop(vm::Ref player, Occasion occasion) {
  Hand& hand = seated(player).atStop;
  if (empty(hand)) return {};
  choose(player, occasion, hand, true);
  return hand.count == 0 ? vm::Decision() : vm::Decision{vm::Decision::Kind::Act, hand.orders.data()};
}

vm::Decision Playout::decide(vm::Ref holder, StepId /*step*/, bool /*prompted*/) {
  const vm::Decision decision = actAtStop(holder, Occasion::Priority);
  revealChoices();
  return decision;
}

vm::Decision Playout::answer(const vm::Question& question) { return actAtStop(question.player(), Occasion::Question); }

void Playout::answersRan() {
  for (Seated& seat : seats_) empty(seat.atStop);
  revealChoices();
}

void Playout::turnEnds() {
  for (Seated& seat : seats_) {
    empty(seat.forSteps);
    empty(seat.atStop);
  }
}

}  // namespace pbml::host
