#include "host/frontends/dap/tracker.hpp"

#include "core/diagnostics/render.hpp"
#include "host/frontends/inspect/deed_text.hpp"

namespace pbml::dap {

Tracker::Tracker(Debuggee& debuggee, const host::Rules& rules, Pursuit& pursuit)
    : pursuit_(pursuit), session_(debuggee.stage(rules, *this, *this)) {
  failure_ = debuggee.play(*session_);
  // A commit or the schedule can fail while no code runs.
  if (failure_ && !isAbandoned_ && latestFailure_ != moments_) showFailure(Moment::Kind::Error, *failure_);
}

Moment Tracker::momentAt(Moment::Kind kind, Span span) const {
  return {kind, moments_, span, session_->game(), frames_, writes_};
}

void Tracker::leaveIfAbandoned() const {
  if (!isAbandoned_) return;
  vm::Fault fault(Code::Limit, "the debugger has left the game");
  // This is the one kind of fault that no order contains.
  fault.outOfMemory = true;
  throw vm::Fault(std::move(fault));
}

void Tracker::actorBegins(const vm::ActorInfo& actor) {
  // All of a player's orders in a wave are one actor.
  if (actor.player == vm::kNull || actor.player != actor_.player) writes_.clear();
  writesBeforeActor_ = writes_.size();
  actor_ = actor;
}

void Tracker::committed() {
  writes_.clear();
  writesBeforeActor_ = 0;
  actor_ = {};
}

void Tracker::wrote(const vm::WriteInfo& write) {
  constexpr size_t kMostWritesKept = 10'000;
  leaveIfAbandoned();
  const vm::World& world = session_->game().world();
  if (!write.immediate && writes_.size() < kMostWritesKept) {
    const std::string holder = host::shortValueText(world, kAnyObjectType, write.object) + '.';
    writes_.push_back(host::writeAsCode(world, write, write.object == actor_.self ? "" : holder));
  }
  ++moments_;
  Moment moment = momentAt(Moment::Kind::Write, write.span);
  moment.write = &write;
  isAbandoned_ = isMuted_ = pursuit_.at(moment) == Pursuit::Next::Abandon;
}

void Tracker::entered(FunctionId function) {
  if (!isProbing_) frames_.push_back({function, ++calls_});
}

void Tracker::left() {
  if (!isProbing_) frames_.pop_back();
}

void Tracker::failed(const vm::Fault& fault, bool isRefusal) {
  if (isAbandoned_) return;
  if (!isProbing_) return showFailure(isRefusal ? Moment::Kind::Refusal : Moment::Kind::Error, fault.diagnostic());
  pursuit_.probeFailed(momentAt(Moment::Kind::Statement, frames_.back().statement), fault.diagnostic());
  isAbandoned_ = isMuted_ = true;
}

void Tracker::showFailure(Moment::Kind kind, const Diagnostic& failure) {
  ++moments_;
  if (kind == Moment::Kind::Error) latestFailure_ = moments_;
  Moment moment = momentAt(kind, failure.span);
  moment.failure = &failure;
  isAbandoned_ = isMuted_ = pursuit_.at(moment) == Pursuit::Next::Abandon;
}

bool Tracker::reached(Span statement, std::span<const vm::Slot> locals) {
  leaveIfAbandoned();
  if (isProbing_) return false;
  frames_.back().statement = statement;
  frames_.back().moment = ++moments_;
  Moment moment = momentAt(Moment::Kind::Statement, statement);
  moment.locals = locals;
  const Pursuit::Next next = pursuit_.at(moment);
  isAbandoned_ = next == Pursuit::Next::Abandon;
  leaveIfAbandoned();
  return isProbing_ = next == Pursuit::Next::Probe;
}

void Tracker::revealed(TypeId type, vm::Slot value) {
  isProbing_ = false;
  isAbandoned_ = !pursuit_.probed(momentAt(Moment::Kind::Statement, frames_.back().statement), type, value);
  leaveIfAbandoned();
}

void Tracker::print(std::string_view text) {
  if (!isMuted_) output_ += text;
}

void Tracker::warn(const Diagnostic& warning) { print(renderText(warning, session_->rules().program().sources)); }

}  // namespace pbml::dap
