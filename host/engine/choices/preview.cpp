#include "host/engine/choices/preview.hpp"

#include <algorithm>
#include <map>

namespace pbml::host {
namespace {

/// The steps in which a player may yet get priority in this turn.
std::vector<StepId> prioritiesToCome(const vm::Game& game) {
  const std::vector<Step>& steps = game.program().steps;
  std::vector<StepId> found;
  for (StepId step = game.progress().step == kNone ? 0 : game.progress().step; step < steps.size(); ++step) {
    if (steps[step].priority) found.push_back(step);
  }
  return found;
}

bool isTestable(const vm::Reading& reading) { return reading.command->preview || reading.command->restricted; }

/// Which priority an order is taken at depends on what the others do, so it is in doubt only if it would be refused at
/// all of these. It then keeps the first refusal.
void previewAt(Rehearsal& rehearsal, vm::Order& order, Timing timing, std::span<const StepId> steps) {
  if (!std::ranges::all_of(order.readings, isTestable)) return rehearsal.add(order, timing, rehearsal.momentOf(timing));
  for (const StepId step : steps) {
    const vm::Moment moment = rehearsal.momentOf({step, timing.kind});
    vm::Order tried{order.line, order.readings, vm::Verdict::Waiting, {}, {}};
    rehearsal.at(timing).tryOrder(moment, rehearsal.player(), tried);
    if (order.verdict == vm::Verdict::Waiting || tried.verdict == vm::Verdict::Accepted) order = std::move(tried);
    if (order.verdict == vm::Verdict::Accepted) return rehearsal.add(order, timing, moment);
  }
}

std::vector<Timing> timingsOf(const PreviewedOrder& previewed, const vm::Progress& progress,
                              std::span<const StepId> priorities) {
  std::vector<Timing> timings;
  for (const StepId step : previewed.steps) {
    if (!progress.hasRun(step)) timings.push_back({step});
  }
  for (const vm::Reading& reading : previewed.order.readings) {
    const Command& command = *reading.command;
    Timing timing{command.step};
    if (command.isQuestion()) {
      timing = {progress.step, Timing::Kind::Answer};
    } else if (command.step == kNone && !priorities.empty()) {
      timing = {priorities.front(), Timing::Kind::Priority};
    } else if (command.step == kNone || progress.hasRun(command.step)) {
      continue;
    }
    if (std::ranges::find(timings, timing) == timings.end()) timings.push_back(timing);
  }
  return timings;
}

}  // namespace

void previewOrders(Rehearsal& rehearsal, std::span<PreviewedOrder> orders) {
  const vm::Progress& progress = rehearsal.game().progress();
  const std::vector<StepId> priorities = prioritiesToCome(rehearsal.game());
  // Namesakes of different classes may run one order in different steps.
  std::multimap<Timing, PreviewedOrder*> inTurn;
  for (PreviewedOrder& previewed : orders) {
    for (const Timing timing : timingsOf(previewed, progress, priorities)) inTurn.emplace(timing, &previewed);
  }
  for (const auto& [timing, previewed] : inTurn) {
    if (previewed->order.verdict == vm::Verdict::Accepted) continue;
    if (previewed->readIn) previewed->order.readings = previewed->readIn(rehearsal.gameAt(timing));
    if (previewed->order.readings.empty()) continue;
    // Once one line answers the open question, the others are for later questions, of which nothing is known.
    if (timing.kind == Timing::Kind::Answer && rehearsal.hasAnswer()) continue;
    const bool mayRunLater = timing.kind == Timing::Kind::Priority && !previewed->isTakenNow;
    previewAt(rehearsal, previewed->order, timing, mayRunLater ? std::span(priorities) : std::span(&timing.step, 1));
  }
}

}  // namespace pbml::host
