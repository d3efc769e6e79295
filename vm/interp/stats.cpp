#include "vm/interp/stats.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pbml::vm {
namespace {

/// One computation of a stat. It is listed as in progress from when it first runs code, since only code can need the
/// stat again.
class StatReading {
 public:
  StatReading(Machine& machine, ColumnId column, Ref object) : machine_(machine), column_(column), object_(object) {}
  StatReading(const StatReading&) = delete;
  StatReading& operator=(const StatReading&) = delete;
  ~StatReading() {
    if (listed_) machine_.statsInProgress.pop();
  }

  bool holds(const EffectPlan& plan, Slot source) {
    return plan.condition == nullptr || run(*plan.condition, plan, source) != 0;
  }

  Wide amount(const EffectPlan& plan, Slot source) {
    const Wide given = plan.amount->constantResult ? *plan.amount->constantResult : run(*plan.amount, plan, source);
    return plan.effect->negated ? -given : given;
  }

  Slot checked(Wide value) const {
    if (!fitsInt(value)) throwTooLarge();
    return static_cast<Slot>(value);
  }

 private:
  [[noreturn]] void throwTooLarge() const {
    throw Fault(Code::Overflow, fmt::format("the effects on `{}` make it too large for an int",
                                            describe(machine_.state, {column_, object_})));
  }

  Slot run(const Routine& routine, const EffectPlan& plan, Slot source) {
    if (!listed_) list(plan);
    if (plan.effect->survives)
      source = source < 0 ? machine_.state.effects.homeless(source).owner : machine_.world.ownerOf(source);
    return machine_.call(routine, {source, object_});
  }

  void list(const EffectPlan& plan) {
    // A cycle never ends, so looking for it now and then is enough, and keeps a long honest chain linear.
    constexpr size_t kStride = 64;
    const size_t depth = machine_.statsInProgress.size();
    if (depth != 0 && (depth < kStride || depth % kStride == 0 || machine_.depthLeft == 0)) checkForCycle(plan);
    machine_.statsInProgress.push({column_, object_});
    listed_ = true;
  }

  [[gnu::noinline]] void checkForCycle(const EffectPlan& plan) const {
    constexpr size_t kLinksShown = 12;
    const Buffer<std::array<Slot, 2>>& stats = machine_.statsInProgress;
    size_t start = stats.size();
    while (start > 0 && stats[start - 1] != std::array<Slot, 2>{column_, object_}) --start;
    if (start == 0) return;
    const std::string name = describe(machine_.state, {column_, object_});
    std::string loop = name;
    for (size_t link = start; link < std::min(stats.size(), start + kLinksShown); ++link) {
      loop += " → " + describe(machine_.state, {static_cast<ColumnId>(stats[link][0]), stats[link][1]});
    }
    if (stats.size() > start + kLinksShown) loop += " → …";
    throw Fault({Code::EffectCycle,
                 plan.effect->span,
                 fmt::format("`{}` needs its own value: {} → {}", name, loop, name),
                 {},
                 Fix{"read the stored value with `base(…)` somewhere in the loop"}});
  }

  Machine& machine_;
  ColumnId column_;
  Ref object_;
  bool listed_ = false;
};

/// The `=` effect that wins so far.
struct NewestEffect {
  const EffectPlan* plan = nullptr;
  Slot source = 0;

  void offer(const EffectIndex& index, const EffectPlan& other, Slot from) {
    const auto rank = [&](const EffectPlan& effect, Slot of) {
      return std::tuple(index.moment(effect, of), index.sourceId(of), effect.index);
    };
    if (plan == nullptr || rank(*plan, source) < rank(other, from)) *this = {&other, from};
  }
};

}  // namespace

Slot readField(Machine& machine, ColumnId column, Ref object) {
  if (machine.linked.layout.columns()[column].field == kOwnerField) return machine.world.ownerOf(object);
  return machine.linked.columns[column].feelsEffects() ? readStat(machine, column, object)
                                                       : machine.world.at(column, object);
}

Slot readStat(Machine& machine, ColumnId column, Ref object) {
  const EffectIndex& index = machine.state.effects;
  StatReading reading(machine, column, object);
  NewestEffect newest;
  Wide added = 0;
  Wide percent = 0;
  const auto apply = [&](const EffectPlan& plan, Slot source) {
    if (!reading.holds(plan, source)) return;
    if (plan.effect->op == EffectOp::Assign) return newest.offer(index, plan, source);
    (plan.effect->op == EffectOp::Add ? added : percent) += reading.amount(plan, source);
  };
  Wide plain = 0;
  index.forEachReaching(column, object, [&](const EffectPlan& plan, Slot source) {
    if (!plan.plainAddition) return apply(plan, source);
    plain += *plan.plainAddition;
  });
  const Wide start =
      newest.plan == nullptr ? machine.world.at(column, object) : reading.amount(*newest.plan, newest.source);
  const Slot value = reading.checked(start + added + plain);
  return percent == 0 ? value : reading.checked(Wide{value} * reading.checked(100 + percent) / 100);
}

void listEffects(Machine& machine, ColumnId column, Ref object, std::vector<FeltEffect>& found) {
  const EffectIndex& index = machine.state.effects;
  StatReading reading(machine, column, object);
  index.forEachReaching(column, object, [&](const EffectPlan& plan, Slot source) {
    const bool active = reading.holds(plan, source);
    found.push_back({plan.effect, source < 0 ? kNull : source, index.sourceId(source),
                     plan.moment == kNone ? 0 : index.moment(plan, source), active,
                     active ? reading.checked(reading.amount(plan, source)) : 0});
  });
}

void sortEffects(std::vector<FeltEffect>& effects) {
  std::sort(effects.begin(), effects.end(), [](const FeltEffect& a, const FeltEffect& b) {
    return std::tie(a.sourceId, a.effect) < std::tie(b.sourceId, b.effect);
  });
}

}  // namespace pbml::vm
