#include "vm/schedule/asker.hpp"

#include <algorithm>

#include <span>
#include "vm/choices/draw.hpp"
#include "vm/choices/terms.hpp"
#include "vm/rules/requests.hpp"
#include "vm/schedule/seating.hpp"
#include "vm/world/scrubber.hpp"

namespace pbml::vm {

bool Asker::gatherAnswers(OrderSource& source) {
  Progress& progress = state_.progress;
  answers_.clear();
  madeUp_.clear();
  progress.awaitedAnswers.clear();
  std::vector<Ref> players;
  for (const auto& [player, questions] : state_.questions.byPlayer()) players.push_back(player);
  std::rotate(players.begin(), std::ranges::lower_bound(players, progress.activePlayer), players.end());
  for (const Ref player : players) skipLapsed(player);

  progress.asking = true;
  for (const Ref player : players) {
    while (const Question* question = state_.questions.oldestOf(player)) {
      const Outcome outcome = findAnswer(*question, source);
      tell(*question, outcome == Outcome::Lapsed);
      if (outcome == Outcome::Awaited) insertSorted(progress.awaitedAnswers, player);
      if (outcome != Outcome::Lapsed) break;
      state_.questions.dropOldest(player);
      skipLapsed(player);
    }
  }
  progress.asking = !progress.awaitedAnswers.empty();
  return !progress.asking;
}

void Asker::closeAnswered() {
  for (const Answer& answer : answers_) {
    if (answer.order->verdict == Verdict::Accepted) state_.questions.dropOldest(answer.player);
  }
}

std::vector<Ref> Asker::objectsOffered(const Question& question) {
  std::vector<Ref> objects;
  int64_t effort = kMostChoicesTried;
  beginDraft(question);
  collectObjects(objects, effort);
  std::ranges::sort(objects);
  objects.erase(std::unique(objects.begin(), objects.end()), objects.end());
  return objects;
}

void Asker::collectObjects(std::vector<Ref>& objects, int64_t& effort) {
  if (draft_.complete()) return;
  const auto offersObjects = [&](const Parameter& parameter) {
    return parameter.domain != kNone &&
           state_.program.types[itemTypeOf(state_.program, parameter)].kind == TypeKind::Object;
  };
  if (offersObjects(draft_.parameter()))
    objects.insert(objects.end(), draft_.domain().values.begin(), draft_.domain().values.end());
  const auto later = std::span(draft_.command().parameters).subspan(draft_.arguments().size() + 1);
  if (std::ranges::none_of(later, offersObjects)) return;
  for (int64_t choice = 0; choice < draft_.choiceCount() && effort-- > 0; ++choice) {
    draft_.take(choice);
    collectObjects(objects, effort);
    draft_.back();
  }
}

void Asker::skipLapsed(Ref player) {
  while (state_.questions.oldestOf(player) != nullptr && !canBePut(state_.questions.oldest(player))) {
    tell(state_.questions.oldest(player), true);
    state_.questions.dropOldest(player);
  }
}

bool Asker::canBePut(Question& question) {
  const World& world = state_.world;
  const Progress& progress = state_.progress;
  const auto isIn = [&](const std::vector<Ref>& players) {
    return std::ranges::binary_search(players, question.player());
  };
  if (progress.ending || isIn(progress.removed) || isIn(progress.leaving) || !world.isLive(question.subject))
    return false;

  // Several states may each have the question.
  const std::vector<Command>& commands = world.declarationOf(question.subject).questions;
  const auto command = std::ranges::find_if(commands, [&](const Command& each) {
    return each.event == question.command->event && world.inState(question.subject, each.state);
  });
  if (command == commands.end()) return false;
  question.command = &*command;
  scrubArguments(state_.linked, world, question);

  Machine& machine = wave_.machine();
  if (!machine.withCalls([&] { return Terms(machine, question.subject, *command).guardHolds(question.arguments); }))
    return false;
  beginDraft(question);
  int64_t effort = kMostChoicesTried;
  return draft_.search([] { return true; }, effort);
}

void Asker::beginDraft(const Question& question) {
  draft_.begin(image_, *this, question.subject, *question.command, question.arguments);
}

void Asker::findDomain(Ref subject, const Command& command, std::span<const Value> earlier, Domain& domain) {
  Machine& machine = wave_.machine();
  machine.withCalls([&] {
    Terms(machine, subject, command).findDomain(earlier, domain);
    keepNameable(machine, earlier.front().slot(), command, command.parameters[earlier.size()], domain);
  });
}

Asker::Outcome Asker::findAnswer(const Question& question, OrderSource& source) {
  beginDraft(question);
  if (!draft_.complete() && draft_.choiceCount() == 0 && draft_.mayStop()) draft_.stop();
  if (draft_.complete()) return offerDraft(question) ? Outcome::Answered : Outcome::Lapsed;
  for (;;) {
    const Decision decision = source.answer(question);
    if (decision.kind == Decision::Kind::Wait) return Outcome::Awaited;
    if (decision.kind == Decision::Kind::Pass) return drawAnswer(question);
    if (offer(question, *decision.order)) return Outcome::Answered;
  }
}

Asker::Outcome Asker::drawAnswer(const Question& question) {
  constexpr int kMostDraws = 100;
  RandomStream lots(state_.options.seed, state_.program, state_.progress,
                    {state_.world.idOf(question.player()), "draw an answer"});
  for (int draws = 0; draws < kMostDraws; ++draws) {
    beginDraft(question);
    if (drawArguments(draft_, lots) && offerDraft(question)) return Outcome::Answered;
  }
  return Outcome::Lapsed;
}

bool Asker::offerDraft(const Question& question) {
  Order& order = madeUp_.emplace_back();
  draft_.writeTo(order.readings.emplace_back());
  if (offer(question, order)) return true;
  // No report will show this error, since no player gave the answer.
  if (order.error) state_.warn(*order.error);
  madeUp_.pop_back();
  return false;
}

bool Asker::offer(const Question& question, Order& order) {
  order.origin = question.origin.get();
  Observer* const observer = std::exchange(state_.options.observer, nullptr);
  orders_.beginWave(kNone);
  orders_.add(question.player(), std::array{&order});
  wave_.begin();
  orders_.run();
  wave_.end();
  if (order.verdict == Verdict::Accepted) {
    const std::optional<CommitFailure> failure = settler_.tryMerge();
    order.verdict = failure ? Verdict::Failed : Verdict::Waiting;
    if (failure) order.error = failure->fault.diagnostic();
  }
  // An answer that will run for real is paid for then.
  if (order.verdict != Verdict::Waiting) orders_.chargePlayers();
  orders_.undoWave();
  state_.options.observer = observer;
  if (order.verdict != Verdict::Waiting) return false;
  answers_.push_back({question.player(), &order});
  return true;
}

void Asker::tell(const Question& question, bool lapses) const {
  if (Observer* observer = state_.options.observer)
    observer->questionPut(question.player(), question.subject, *question.command, lapses);
}

}  // namespace pbml::vm
