#include "vm/interp/ops.hpp"
#include "vm/observer.hpp"

namespace pbml::vm {

int64_t interpretStepwise(const Routine& routine, Slot* frame, Machine& machine, int64_t budget) {
  Observer* const observer = machine.state.options.observer;
  if (observer == nullptr) return machine.execute(routine.entry, frame, budget);
  observer->entered(routine.id);
  budget = machine.execute(routine.entry, frame, budget);
  if (budget == kFailed) machine.showFailure(*observer);
  observer->left();
  return budget;
}

void ops::reach(const Op& op, Slot* frame, Machine& machine) {
  Observer* const observer = machine.state.options.observer;
  frame[op.slot] =
      static_cast<Slot>(observer != nullptr && observer->reached(op.a.pointee<Span>(), {frame + op.extra, op.b.first}));
}

void ops::reveal(const Op& op, Slot* frame, Machine& machine) {
  if (Observer* observer = machine.state.options.observer) observer->revealed(op.b.first, frame[op.a.first]);
}

}  // namespace pbml::vm
