#include "vm/interp/machine.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "vm/interp/ops.hpp"

namespace pbml::vm {

Machine::Machine(GameState& game)
    : columns(game.world.columns()),
      depthLeft(game.options.limits.callDepth),
      progress(&game.progress),
      state(game),
      linked(game.linked),
      world(game.world),
      stack_(game.options.limits.callDepth) {
  if (!linked.tier) return;
  entriesUntilSample = linked.tier->sampling().entries;
  passMask = linked.tier->sampling().passMask;
}

namespace {

[[gnu::noinline]] int64_t sampleAndRun(const Routine& routine, Slot* frame, Machine& machine, int64_t budget) {
  machine.entriesUntilSample = machine.linked.tier->sampling().entries;
  machine.linked.tier->noteEntries(routine, machine);
  const Entry entry = routine.run.load(std::memory_order_acquire);
  return entry == interpret ? machine.execute(routine.entry, frame, budget) : entry(routine, frame, machine, budget);
}

}  // namespace

int64_t interpret(const Routine& routine, Slot* frame, Machine& machine, int64_t budget) {
  if (--machine.entriesUntilSample == 0) [[unlikely]]
    return sampleAndRun(routine, frame, machine, budget);
  return machine.execute(routine.entry, frame, budget);
}

const Op* Machine::originalOf(const Op* op) { return op[1].run == ops::endOfCopy ? &op[1].a.pointee<Op>() : op; }

void Machine::useJournal(Journal* into) {
  if (!pendingWrites_.empty()) pendingWrites_.clear();
  journal = into;
  lanes = into == nullptr ? nullptr : into->lanes.data();
}

bool Machine::run(const Routine& routine, StepBudget& shared) {
  const int64_t allowance = budget = shared.allowance();
  const int64_t left = run(routine, allowance);
  const int64_t spent = allowance - (left == kFailed ? budgetAtFailure_ : left);
  shared.spend(spent);
  effort += spent + 1;
  return left != kFailed;
}

Slot Machine::evaluate(const Routine& routine, std::span<const Slot> values, StepBudget* shared) {
  std::copy(values.begin(), values.end(), arguments());
  beginActor(values.empty() ? kNull : values.front(), Ballot::NotAllowed);
  StepBudget own(state.options.limits.steps);
  if (!run(routine, shared != nullptr ? *shared : own)) throw takeFault();
  return *arguments();
}

void Machine::refuseCall() const { throw budget < 0 ? outOfSteps() : tooDeep(); }

RandomStream& Machine::random() {
  if (std::exchange(randomActor_, actor) != actor) {
    random_ = RandomStream(state.options.seed, state.program, state.progress, {world.idOf(self), member_, ordinal_});
  }
  return random_;
}

WriteTree& Machine::pendingWrites() {
  if (std::exchange(pendingActor_, actor) != actor) pendingWrites_.clear();
  return pendingWrites_;
}

void Machine::beginOrder() {
  randomBeforeOrder_ = {random_, randomActor_};
  pendingWrites().beginUndoable();
}

void Machine::undoOrder() {
  std::tie(random_, randomActor_) = randomBeforeOrder_;
  pendingWrites_.undo();
}

Span Machine::spanOf(const Op* op, size_t part) const {
  op = originalOf(op);
  const Routine& routine = linked.routineAt(op);
  return routine.spans[static_cast<size_t>(op - routine.ops.data())][part];
}

int64_t Machine::fail(const Op* op, Slot* frame, Fault fault) {
  if (!fault.diagnostic().span.valid()) fault.diagnostic().span = spanOf(op);
  fault_ = std::move(fault);
  refused_ = false;
  budgetAtFailure_ = fault_->outOfSteps ? 0 : std::max<int64_t>(budget, 0);
  trace_.clear();
  return unwind(op, frame);
}

int64_t Machine::refuse(const Op* op, Slot* frame, std::string_view message) {
  fail(op, frame, {Code::Assertion, std::string(message)});
  refused_ = true;
  return kFailed;
}

int64_t Machine::unwind(const Op* op, Slot* frame) {
  op = originalOf(op);
  const Routine& routine = linked.routineAt(op);
  const auto at = static_cast<uint32_t>(op - routine.ops.data());
  for (const Hold& hold : routine.holds) {
    if (hold.begin <= at && at < hold.end) release(frame[hold.slot]);
  }
  trace_.push_back({&routine, routine.spans[at][0]});
  return kFailed;
}

std::optional<std::string> Machine::takeRefusal() {
  if (!refused_) return std::nullopt;
  return std::move(fault_->diagnostic().message);
}

Fault Machine::takeFault() {
  // Of a deep recursion, the two ends say all that there is to say.
  constexpr size_t kFramesAtEachEnd = 5;
  Fault fault = std::move(*fault_);
  Diagnostic& diagnostic = fault.diagnostic();
  if (refused_) fault.refusal = diagnostic.message;
  if (refused_)
    diagnostic.message = diagnostic.message.empty() ? "`require` failed" : "`require` failed: " + diagnostic.message;
  for (size_t i = 0; i < trace_.size(); ++i) {
    const std::string& name = trace_[i].routine->source->name;
    if (i == 0) {
      diagnostic.notes.push_back({{}, fmt::format("in `{}`", name)});
    } else if (i < kFramesAtEachEnd || trace_.size() - i <= kFramesAtEachEnd) {
      diagnostic.notes.push_back({trace_[i].span, fmt::format("called from `{}`", name)});
    } else if (i == kFramesAtEachEnd) {
      diagnostic.notes.push_back({{}, fmt::format("… {} more calls", trace_.size() - 2 * kFramesAtEachEnd)});
    }
  }
  return fault;
}

Fault Machine::outOfSteps() const {
  Fault fault(
      {Code::Limit,
       {},
       fmt::format("this code has made too many loop passes and calls: the limit is {}", state.options.limits.steps),
       {},
       Fix{"look for a loop that never ends (an attribute keeps its old value until the commit), or raise "
           "--max-steps"}});
  fault.outOfSteps = true;
  return fault;
}

Fault Machine::tooDeep() const {
  return Fault({Code::Limit,
                {},
                fmt::format("calls nest too deep: the limit is {}", state.options.limits.callDepth),
                {},
                Fix{"look for a recursion that never ends, or raise --max-depth"}});
}

}  // namespace pbml::vm
