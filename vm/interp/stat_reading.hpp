#pragma once

#include <cstdint>
#include <tuple>

#include "vm/interp/machine.hpp"

namespace pbml::vm {

/// One effect that reaches a stat. An effect with a `for` gives one of these for each item. Its cells are borrowed.
struct ReachingEffect {
  const EffectPlan* plan = nullptr;
  /// Negative for a homeless effect.
  Slot source = 0;
  Slot item = 0;
  /// The place of the item in the list.
  int64_t position = 0;
  Slot key = 0;
};

/// One computation of a stat: it runs the code of the effects that reach it, and notices if that needs the stat again.
class StatReading {
 public:
  StatReading(Machine& machine, const StatAddress& address) : machine_(machine), address_(address) {}
  StatReading(const StatReading&) = delete;
  StatReading& operator=(const StatReading&) = delete;
  ~StatReading() {
    if (!ranCode_) return;
    machine_.statReads.layerLimit = address_.layerLimit;
    machine_.statReads.end();
  }

  Machine& machine() const { return machine_; }
  const StatAddress& address() const { return address_; }

  bool holds(const ReachingEffect& effect) {
    return effect.plan->condition == nullptr || runTerm(*effect.plan->condition, effect) != 0;
  }
  /// A string comes with a count of its own.
  Slot amount(const ReachingEffect& effect) {
    const Routine& routine = *effect.plan->amount;
    return routine.constantResult ? *routine.constantResult : runTerm(routine, effect);
  }
  /// The amount of a `+=`, or minus that of a `-=`.
  Wide signedAmount(const ReachingEffect& effect) {
    const Wide given = amount(effect);
    return effect.plan->effect->negated ? -given : given;
  }
  /// The `for` list of an effect whose source is live.
  Local items(const EffectPlan& plan, Ref source);
  /// A string comes with a count of its own.
  Slot key(const ReachingEffect& effect);

  Slot checked(Wide value) const {
    if (!fitsInt(value)) throwTooLarge();
    return static_cast<Slot>(value);
  }
  /// Passes on the stat's value.
  Slot finish(Slot value, bool onHeap) {
    if (ranCode_) machine_.statReads.offer(address_, value, onHeap);
    return value;
  }

 private:
  Slot runTerm(const Routine& routine, const ReachingEffect& effect);
  /// Gives the code's first argument: the source, or its owner if the effect survives.
  Slot prepare(const EffectPlan& plan, Slot source);
  void checkForCycle(const EffectPlan& plan) const;
  [[noreturn]] void throwTooLarge() const;

  Machine& machine_;
  StatAddress address_;
  bool ranCode_ = false;
};

/// The three steps by which one layer's effects change a value: the newest `=`, the additions, and the percentages.
class LayerSum {
 public:
  explicit LayerSum(StatReading& reading) : reading_(reading) {}

  void addPlain(int64_t amount) { added_ += amount; }
  /// The effect's condition must hold.
  void add(const ReachingEffect& effect) {
    const EffectOp op = effect.plan->effect->op;
    if (op != EffectOp::Assign) {
      (op == EffectOp::Add ? added_ : percent_) += reading_.signedAmount(effect);
    } else if (newest_.plan == nullptr || age(newest_) < age(effect)) {
      newest_ = effect;
    }
  }

  /// The newest `=`; its plan is null if there is none.
  const ReachingEffect& newest() const { return newest_; }
  /// For any type but a string.
  Slot applyTo(Slot below) const {
    const Wide start = newest_.plan == nullptr ? below : reading_.amount(newest_);
    const Slot value = reading_.checked(start + added_);
    return percent_ == 0 ? value : reading_.checked(Wide{value} * reading_.checked(100 + percent_) / 100);
  }

 private:
  /// Greater is newer.
  std::tuple<int64_t, int64_t, uint32_t, int64_t> age(const ReachingEffect& effect) const {
    const EffectIndex& index = reading_.machine().state.effects;
    return {index.moment(*effect.plan, effect.source), index.sourceId(effect.source), effect.plan->index,
            effect.position};
  }

  StatReading& reading_;
  ReachingEffect newest_;
  Wide added_ = 0;
  Wide percent_ = 0;
};

}  // namespace pbml::vm
