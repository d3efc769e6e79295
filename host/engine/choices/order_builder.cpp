#include "host/engine/choices/order_builder.hpp"

#include <algorithm>
#include <tuple>

#include "core/debug/assert.hpp"

namespace pbml::host {

void OrderBuilder::open(vm::Game& game, vm::Ref player, StepId priorityStep) {
  rehearsal_.open(game, player);
  priorityStep_ = priorityStep;
  if (priorityStep != kNone || game.progress().step != kNone) return;
  const std::vector<Step>& steps = game.program().steps;
  const auto first = std::ranges::find_if(steps, [&](const Step& step) {
    return step.priority && !std::ranges::binary_search(game.progress().skippedPhases, step.phase);
  });
  if (first != steps.end()) priorityStep_ = static_cast<StepId>(first - steps.begin());
}

std::optional<Timing> OrderBuilder::timingOf(const Command& command) const {
  const vm::Progress& progress = game().progress();
  if (command.isQuestion()) return Timing{progress.step, Timing::Kind::Answer};
  if (progress.waiting()) {
    if (progress.priorityHolder != player() || command.step != kNone) return std::nullopt;
    return Timing{progress.step, Timing::Kind::Priority};
  }
  if (progress.step != kNone) return command.step == progress.step ? std::optional(Timing{command.step}) : std::nullopt;
  if (command.step == kNone)
    return priorityStep_ == kNone ? std::nullopt : std::optional(Timing{priorityStep_, Timing::Kind::Priority});
  if (std::ranges::binary_search(progress.skippedPhases, game().program().steps[command.step].phase))
    return std::nullopt;
  return Timing{command.step};
}

std::span<const Offer> OrderBuilder::offers() {
  offers_.clear();
  const vm::Progress& progress = game().progress();
  if (progress.over() || std::ranges::binary_search(progress.removed, player())) return offers_;
  if (progress.asking) {
    const vm::Question* question = game().questionFor(player());
    if (question != nullptr && !rehearsal_.hasAnswer()) offers_.push_back({question->subject, question->command});
    return offers_;
  }
  const std::vector<Class>& classes = game().program().classes;
  for (ClassId type = 0; type < classes.size(); ++type) {
    for (const Command& command : classes[type].commands) {
      if (const std::optional<Timing> timing = timingOf(command)) addOffers(type, command, *timing);
    }
  }
  std::ranges::sort(offers_, {}, [&](const Offer& offer) {
    return std::tuple(game().world().numberOf(offer.subject), offer.command);
  });
  return offers_;
}

void OrderBuilder::addOffers(ClassId type, const Command& command, Timing timing) {
  const vm::World& world = game().world();
  vm::Trials& trials = rehearsal_.at(timing);
  const vm::Moment moment = rehearsal_.momentOf(timing);
  // An earlier order may win the player an object, but they can name only what they see now.
  const bool mayHaveGained = &trials != &game().trials();
  for (const vm::Ref subject : world.live(type)) {
    if (mayHaveGained || world.ownerOf(subject) == player()) addOffer(trials, moment, {subject, &command});
  }
}

std::span<const Offer> OrderBuilder::offersTo(vm::Ref subject) {
  offers_.clear();
  for (const Command& command : game().world().declarationOf(subject).commands) {
    if (const std::optional<Timing> timing = timingOf(command))
      addOffer(rehearsal_.at(*timing), rehearsal_.momentOf(*timing), {subject, &command});
  }
  return offers_;
}

void OrderBuilder::addOffer(vm::Trials& trials, const vm::Moment& moment, const Offer& offer) {
  try {
    if (trials.allows(moment, player(), offer.subject, *offer.command) &&
        (game().world().ownerOf(offer.subject) == player() || game().sees(player(), offer.subject)))
      offers_.push_back(offer);
  } catch (const vm::Fault& fault) {
    excuse(fault);
  }
}

// An order whose guard or domain fails would be refused, so it is not legal. One that runs away would do so for each
// subject in turn.
void OrderBuilder::excuse(const vm::Fault& fault) const {
  if (fault.outOfMemory || fault.outOfSteps) throw vm::Fault(fault);
  game().trials().warn(fault);
}

bool isListable(const Program& program, const Command& command) {
  return std::ranges::all_of(std::span(command.parameters).subspan(command.filled),
                             [&](const Parameter& each) { return each.fallback != kNone || program.canList(each); });
}

vm::Draft& OrderBuilder::begin(const Offer& offer, vm::Draft::ItemOrder order) {
  const std::optional<Timing> timing = timingOf(*offer.command);
  PBML_ASSERT(timing.has_value(), "A draft begins with one of the builder's offers.");
  timing_ = *timing;
  std::span<const vm::Value> filled;
  if (offer.command->isQuestion()) filled = game().questionFor(player())->arguments;
  draft_.begin(game().image(), *this, offer.subject, *offer.command, filled, order);
  return draft_;
}

void OrderBuilder::findDomain(vm::Ref subject, const Command& command, std::span<const vm::Value> earlier,
                              vm::Domain& domain) {
  try {
    rehearsal_.at(timing_).findDomain(rehearsal_.momentOf(timing_), subject, command, earlier, domain);
    game().trials().keepNameable(player(), command, command.parameters[earlier.size()], domain);
  } catch (const vm::Fault& fault) {
    excuse(fault);
    domain = {};
    domain.kind = vm::Domain::Kind::Values;
    domain.leastCount = 1;
  }
}

bool OrderBuilder::passesTrial() {
  if (!draft_.command().preview) return true;
  writeTo(trial_);
  rehearsal_.at(timing_).tryOrder(rehearsal_.momentOf(timing_), player(), trial_);
  return trial_.verdict == vm::Verdict::Accepted;
}

bool OrderBuilder::canFinish(int64_t& effort) {
  return draft_.search([&] { return !draft_.complete() || passesTrial(); }, effort);
}

void OrderBuilder::writeTo(vm::Order& order) const {
  order.readings.resize(1);
  draft_.writeTo(order.readings.front());
  order.verdict = vm::Verdict::Waiting;
}

void OrderBuilder::keep() {
  writeTo(trial_);
  rehearsal_.add(trial_, timing_, rehearsal_.momentOf(timing_));
}

}  // namespace pbml::host
