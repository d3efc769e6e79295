#include "vm/schedule/turn.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <span>
#include "vm/rules/requests.hpp"
#include "vm/schedule/seating.hpp"

namespace pbml::vm {

bool Turn::run(OrderSource& orderSource, StepId stopBefore) {
  stopBefore_ = stopBefore;
  const std::vector<Phase>& phases = state_.program.phases;
  const bool resumes = progress_.waiting();
  orders_.renewBudgets();
  if (!resumes) beginTurn(orderSource);
  PhaseId phase = 0;
  if (progress_.step == kNone) {
    if (!askQuestions(orderSource)) return false;
  } else {
    phase = state_.program.steps[progress_.step].phase + 1;
    if (!finishPhase(orderSource)) return false;
  }
  for (; phase < phases.size(); ++phase) {
    if (beginPhase(phase, orderSource) && !finishPhase(orderSource)) return false;
  }
  turnIsOpen_ = false;
  progress_.aliases.clear();
  orderSource.turnEnds();
  return true;
}

void Turn::runOnePhase(PhaseId phase, OrderSource& orderSource) {
  orders_.renewBudgets();
  stopBefore_ = kNone;
  if (isPaused_) {
    const bool isSamePhase = state_.program.steps[progress_.step].phase == phase;
    finishPhase(orderSource);
    if (isSamePhase) return;
  }
  beginTurn(orderSource);
  askQuestions(orderSource);
  if (beginPhase(phase, orderSource)) finishPhase(orderSource);
}

void Turn::beginTurn(OrderSource& orderSource) {
  if (std::exchange(turnIsOpen_, true)) return;
  ++progress_.turn;
  progress_.activePlayer = nextActivePlayer(state_);
  progress_.nextActivePlayer = kNull;
  orderSource.turnBegins();
}

bool Turn::beginPhase(PhaseId phase, OrderSource& orderSource) {
  orderSource.phaseComes(phase);
  if (std::erase(progress_.skippedPhases, phase) != 0) return false;
  progress_.step = state_.program.phases[phase].firstStep;
  beginRound();
  return true;
}

void Turn::beginRound() {
  ++progress_.round;
  if (Console* console = state_.options.console) console->roundBegins();
}

bool Turn::finishPhase(OrderSource& orderSource) {
  const Phase& phase = state_.program.phases[state_.program.steps[progress_.step].phase];
  for (;;) {
    isPaused_ = progress_.step == stopBefore_ && !isPaused_;
    if (isPaused_) return false;
    if (!progress_.waiting()) runStep(orderSource);
    if (!askQuestions(orderSource)) return false;
    if (state_.program.steps[progress_.step].priority && !passPriority(orderSource)) return false;
    if (progress_.step + 1 < phase.endStep) {
      ++progress_.step;
      continue;
    }
    if (votes_.askingAgain(1).empty()) break;
    if (progress_.round >= state_.options.limits.rounds) throw endlessRounds();
    progress_.step = phase.firstStep;
    beginRound();
  }
  votes_.endPhase();
  progress_.provoked.clear();
  comeToRest();
  return true;
}

void Turn::comeToRest() {
  progress_.step = kNone;
  progress_.round = progress_.wave = 0;
  if (!progress_.leaving.empty()) seatPlayers(state_);
}

void Turn::runStep(OrderSource& orderSource) {
  const StepPlan& step = state_.linked.steps[progress_.step];
  progress_.wave = 0;
  orders_.beginWave(progress_.step);
  if (progress_.round == 1 && step.hasCommands) {
    Ref player = playerFrom(state_, progress_.activePlayer);
    for (size_t left = playersIn(state_).size(); left > 0; --left, player = playerAfter(state_, player)) {
      orders_.add(player, orderSource.orders(player, progress_.step));
    }
  }
  runWave(step.handlers, false);
  provokeOthers();
  settler_.finishSettling();
}

bool Turn::runWave(std::span<const HandlerPlan* const> handlers, bool needsAcceptedOrder) {
  rosters_.clear();
  for (const HandlerPlan* handler : handlers) rosters_.push_back(votes_.roster(*handler));
  for (;;) {
    wave_.begin();
    orders_.run();
    for (size_t i = 0; i < handlers.size(); ++i) wave_.runHandler(*handlers[i], rosters_[i]);
    wave_.end();
    if (needsAcceptedOrder && !orders_.anyAccepted()) {
      orders_.chargePlayers();
      orders_.undoWave();
      return false;
    }
    std::optional<CommitFailure> failure = settler_.tryCommit(orders_.anyAccepted());
    if (!failure) break;
    if (!orders_.anyAccepted() || !orders_.hasSuspects(*failure)) throw Fault(std::move(failure->fault));
    orders_.noteWasted(wave_.work());
    orders_.undoWave();
    orders_.rejectCulprit(*failure, [&] { return settler_.tryMerge().has_value(); });
  }
  orders_.chargePlayers();
  return true;
}

void Turn::provokeOthers() {
  // Once two players have acted, everyone has seen another act.
  Ref first = kNull;
  bool several = false;
  orders_.forEachAccepted([&](Ref player) {
    several = several || (first != kNull && first != player);
    first = player;
  });
  if (first == kNull) return;
  for (const Ref player : playersIn(state_)) {
    if (several || player != first) insertSorted(progress_.provoked, player);
  }
}

bool Turn::passPriority(OrderSource& orderSource) {
  Ref& holder = progress_.priorityHolder;
  if (holder == kNull) holder = playerFrom(state_, progress_.activePlayer);
  const auto holderIsIn = [&](const std::vector<Ref>& players) {
    return std::binary_search(players.begin(), players.end(), holder);
  };
  while (!progress_.ending && progress_.passesInARow < static_cast<int64_t>(playersIn(state_).size())) {
    const Decision decision =
        orderSource.decide(holder, progress_.step, holderIsIn(progress_.provoked) || holderIsIn(progress_.asked));
    if (decision.kind == Decision::Kind::Wait) return false;
    if (decision.kind == Decision::Kind::Pass) {
      std::erase(progress_.provoked, holder);
      std::erase(progress_.asked, holder);
      ++progress_.passesInARow;
      holder = playerAfter(state_, holder);
      continue;
    }
    orders_.beginWave(kNone);
    orders_.add(holder, {&decision.order, 1});
    if (!runWave({}, true)) continue;
    provokeOthers();
    settler_.finishSettling();
    progress_.passesInARow = 0;
    if (++progress_.priorityOrders > state_.options.limits.priorityOrders) throw endlessPriority();
    if (!askQuestions(orderSource)) return false;
  }
  holder = kNull;
  progress_.passesInARow = progress_.priorityOrders = 0;
  return true;
}

bool Turn::askQuestions(OrderSource& orderSource) {
  progress_.asking = false;
  for (int64_t waves = 0; !state_.questions.empty(); ++waves) {
    if (waves == state_.options.limits.waves) throw endlessQuestions();
    if (!asker_.gatherAnswers(orderSource)) return false;
    if (asker_.answers().empty()) continue;
    orders_.beginWave(kNone);
    for (const Asker::Answer& answer : asker_.answers()) orders_.add(answer.player, {&answer.order, 1});
    const bool committed = runWave({}, true);
    asker_.closeAnswered();
    orderSource.answersRan();
    if (committed) settler_.finishSettling();
  }
  progress_.awaitedAnswers.clear();
  return true;
}

Fault Turn::endlessQuestions() const {
  constexpr size_t kMostShown = 5;
  Diagnostic diagnostic{
      Code::EndlessSettling,
      {},
      fmt::format("answers are still leading to questions after {} waves", state_.options.limits.waves),
      {},
      Fix{"give the question a guard that ends the loop, or raise --max-waves"}};
  for (const auto& [player, questions] : state_.questions.byPlayer()) {
    if (diagnostic.notes.size() == kMostShown) break;
    const Function& function = state_.program.functions[questions.front().command->function];
    if (!diagnostic.span.valid()) diagnostic.span = function.span;
    diagnostic.notes.push_back(
        {function.span, fmt::format("{} keeps being asked `{}`", state_.world.describe(player), function.name)});
  }
  return Fault(std::move(diagnostic));
}

Fault Turn::endlessPriority() const {
  const Step& step = state_.program.steps[progress_.step];
  return Fault(
      {Code::EndlessPhase,
       step.span,
       fmt::format("more than {} orders have been accepted in the priority step `{}`, the last from {}",
                   state_.options.limits.priorityOrders, step.name, state_.world.describe(progress_.priorityHolder)),
       {},
       Fix{"make sure that every player and bot must pass in the end, or raise --max-priority-orders"}});
}

Fault Turn::endlessRounds() {
  constexpr size_t kMostShown = 5;
  const auto askers = votes_.askingAgain(kMostShown);
  const Phase& phase = state_.program.phases[state_.program.steps[progress_.step].phase];
  Diagnostic diagnostic{Code::EndlessPhase,
                        askers.front().first->dispatch.routine->source->span,
                        fmt::format("phase `{}` has not ended after {} rounds", phase.name, progress_.round),
                        {},
                        Fix{"vote again only while there is more to do, or raise --max-rounds"}};
  for (const auto& [handler, object] : askers) {
    diagnostic.notes.push_back({{},
                                fmt::format("`{}` still votes again for {}", handler->dispatch.routine->source->name,
                                            state_.world.describe(object))});
  }
  return Fault(std::move(diagnostic));
}

}  // namespace pbml::vm
