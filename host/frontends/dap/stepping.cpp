#include "host/frontends/dap/stepping.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/frontends/inspect/deed_text.hpp"

namespace pbml::dap {

Pursuit::Next Stepper::at(const Moment& moment) {
  if (step_.isBackward && moment.number >= from_) return Next::Abandon;
  if (!step_.isBackward && moment.number <= from_) return Next::GoOn;
  switch (moment.kind) {
    case Moment::Kind::Statement: return atStatement(moment);
    case Moment::Kind::Write: return atWrite(moment);
    case Moment::Kind::Error:
      return breakpoints_.errors ? stopAt(moment, "exception", moment.failure->message) : Next::GoOn;
    case Moment::Kind::Refusal:
      return breakpoints_.refusals ? stopAt(moment, "exception", "`require` failed: " + moment.failure->message)
                                   : Next::GoOn;
  }
  return Next::GoOn;
}

bool Stepper::endsStep(const Moment& moment) const {
  if (step_.kind == Step::Kind::Continue) return false;
  const bool isWithin = std::ranges::find(moment.frames, step_.serial, &Frame::serial) != moment.frames.end();
  return step_.kind == Step::Kind::In || !isWithin ||
         (step_.kind == Step::Kind::Over && moment.frames.back().serial == step_.serial);
}

Pursuit::Next Stepper::atStatement(const Moment& moment) {
  if (endsStep(moment)) return stopAt(moment, "step");
  const auto breakpoint = breakpoints_.statements.find(moment.span);
  if (breakpoint != breakpoints_.statements.end())
    return breakpoint->second ? Next::Probe : stopAt(moment, "breakpoint");
  constexpr int64_t kMomentsBetweenLooks = 4'096;
  const bool mustAttend = !step_.isBackward && (moment.number - from_) % kMomentsBetweenLooks < 2 &&
                          moment.number - from_ >= kMomentsBetweenLooks && isInterrupted_();
  return mustAttend ? stopAt(moment, "") : Next::GoOn;
}

Pursuit::Next Stepper::atWrite(const Moment& moment) {
  if (breakpoints_.writes.empty()) return Next::GoOn;
  const vm::World& world = moment.game.world();
  const vm::WriteInfo& write = *moment.write;
  const Class& type = world.declarationOf(write.object);
  const std::string& attribute = type.fields[write.field].name;
  if (!breakpoints_.writes.contains(fmt::format("{}.{}", world.idOf(write.object), attribute)) &&
      !breakpoints_.writes.contains(fmt::format("{}.{}", type.name, attribute)))
    return Next::GoOn;
  return stopAt(moment, "data breakpoint",
                fmt::format("{}: {}", world.describe(write.object), host::writeAsCode(world, write)));
}

bool Stepper::probed(const Moment& moment, TypeId /*type*/, vm::Slot value) {
  return value == 0 || stopAt(moment, "breakpoint") == Next::GoOn;
}

void Stepper::probeFailed(const Moment& moment, const Diagnostic& error) {
  stopAt(moment, "breakpoint", "the breakpoint's condition failed: " + error.message);
}

Pursuit::Next Stepper::stopAt(const Moment& moment, std::string reason, std::string text) {
  stop_ = Stop{moment.number,
               std::move(reason),
               std::move(text),
               moment.span,
               {moment.frames.begin(), moment.frames.end()},
               {moment.writes.begin(), moment.writes.end()},
               host::momentText(moment.game)};
  return step_.isBackward ? Next::GoOn : Next::Abandon;
}

}  // namespace pbml::dap
