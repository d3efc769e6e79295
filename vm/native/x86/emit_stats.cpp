#include <algorithm>

#include "vm/native/runtime.hpp"
#include "vm/native/x86/emitter.hpp"

namespace pbml::vm::native {

// This is `readSumOfAdditions`, with each effect's condition compiled in line. Conditions are pure, so in a rare case
// the steps that they have taken are given back and the interpreter reads the stat from the start.

struct Emitter::StatSum {
  const ColumnPlan& stat;
  x86::Gp object;
  x86::Gp total;
  Label rare;
};

bool Emitter::isWorthSumming(const ColumnPlan& stat) const {
  constexpr size_t kMostPieces = 8;
  if (!stat.fixedAdditions || !hasRoomToInline()) return false;
  size_t pieces = stat.localEffects.size() + stat.channels.size();
  const auto fits = [&](const EffectPlan* plan) {
    return plan->condition == nullptr || (++pieces <= kMostPieces && isWorthInlining(*plan->condition));
  };
  return pieces <= kMostPieces && std::ranges::all_of(stat.localEffects, fits) &&
         std::ranges::all_of(stat.channels,
                             [&](const Channel* channel) { return std::ranges::all_of(channel->effects, fits); });
}

void Emitter::addEffect(const StatSum& sum, const EffectPlan& plan, const asmjit::Operand& source) {
  const Label done = cc_.newLabel();
  if (plan.condition != nullptr) {
    admitCall(sum.rare);
    Activation& condition = activate(*plan.condition, site_.in->base + static_cast<uint32_t>(site_.op->extra), site_);
    condition.result = cc_.newInt64();
    define(condition, 0, source);
    define(condition, 1, sum.object);
    emitInLine(condition);
    cc_.test(condition.result, condition.result);
    cc_.jz(done);
  }
  cc_.add(sum.total, constant(plan.fixedAddition.value()));
  cc_.jo(sum.rare);
  cc_.bind(done);
}

void Emitter::addListed(const StatSum& sum, const Channel& channel, const x86::Mem& list) {
  using Listing = EffectIndex::Listing;
  constexpr size_t kInstructionsOfLoop = 8;
  instructionsEmitted_ += kInstructionsOfLoop;
  const x86::Gp listing = cc_.newInt64();
  const x86::Gp end = cc_.newInt64();
  const x86::Gp plan = cc_.newInt64();
  const Label again = cc_.newLabel();
  const Label next = cc_.newLabel();
  const Label done = cc_.newLabel();
  const auto inListing = [&](size_t offset) {
    return x86::qword_ptr(listing, static_cast<int32_t>(sizeof(Cell) + offset));
  };
  cc_.mov(listing, list);
  cc_.test(listing, listing);
  cc_.jz(done);
  cc_.mov(end.r32(), x86::dword_ptr(listing, offsetof(Cell, size)));
  cc_.lea(end, x86::ptr(listing, end, 3));
  cc_.bind(again);
  cc_.cmp(listing, end);
  cc_.je(done);
  cc_.mov(plan, inListing(offsetof(Listing, planBits)));
  for (const EffectPlan* each : channel.effects) {
    if (each->condition == nullptr) continue;
    const Label other = cc_.newLabel();
    cc_.cmp(plan, address(each));
    cc_.jne(other);
    addEffect(sum, *each, inListing(offsetof(Listing, source)));
    cc_.jmp(next);
    cc_.bind(other);
  }
  const EffectPlan& any = *channel.effects.front();
  cc_.add(sum.total, x86::qword_ptr(plan, offsetIn(any, any.fixedAddition.value())));
  cc_.jo(sum.rare);
  cc_.bind(next);
  cc_.add(listing, sizeof(Listing));
  cc_.jmp(again);
  cc_.bind(done);
}

void Emitter::addLocalEffects(const StatSum& sum, const x86::Gp& row) {
  if (sum.stat.localEffects.empty()) return;
  const Label done = cc_.newLabel();
  const x86::Gp lives = call(isLive, {machine_, sum.object});
  cc_.test(lives, lives);
  cc_.jz(done);
  for (const EffectPlan* plan : sum.stat.localEffects) {
    const Label inactive = cc_.newLabel();
    if (plan->state != kNone) {
      cc_.cmp(cellOf(plan->state, row), 0);
      cc_.je(inactive);
    }
    addEffect(sum, *plan, sum.object);
    cc_.bind(inactive);
  }
  cc_.bind(done);
}

void Emitter::addThoseOfAncestors(const StatSum& sum) {
  const x86::Gp anchor = copyOf(sum.object);
  const Label again = cc_.newLabel();
  cc_.bind(again);
  const x86::Gp row = copyOf(anchor);
  cc_.and_(row.r32(), kRowLimit - 1);
  const x86::Gp type = classOf(anchor);
  cc_.mov(anchor, cellByClass(linked_.parentColumns.data(), 0, anchor, row));
  for (const Channel* channel : sum.stat.channels) {
    if (channel->range.kind != RangeKind::Enclosing) continue;
    const Label none = cc_.newLabel();
    const x86::Gp lists = address(channel->lists.data());
    cc_.mov(lists.r32(), x86::dword_ptr(lists, type, 2));
    cc_.cmp(lists.r32(), static_cast<int32_t>(kNone));
    cc_.je(none);
    cc_.mov(lists, x86::qword_ptr(columns_, lists, 3));
    addListed(sum, *channel, x86::qword_ptr(lists, row, 3));
    cc_.bind(none);
  }
  cc_.test(anchor, anchor);
  cc_.jnz(again);
}

void Emitter::emitLoadStat() {
  const ColumnId column = linked_.members[now().first].soleColumn;
  if (column == kNone || !isWorthSumming(linked_.columns[column])) return interpretOp();
  const ClassId type = linked_.layout.columns()[column].owner;
  const x86::Gp row = rowOf(input(0).slot);
  const x86::Gp budgetBefore = copyOf(budget_);
  const Label done = cc_.newLabel();
  const StatSum sum{linked_.columns[column], integer(input(0)), cc_.newInt64(), aside([=, this] {
                      cc_.mov(budget_, budgetBefore);
                      interpretOp();
                      cc_.jmp(done);
                    })};
  cc_.cmp(inMachine(model_.statReads.layerLimit), static_cast<int32_t>(kAllLayers));
  cc_.jne(sum.rare);
  cc_.mov(sum.total, cellOf(column, row));
  addLocalEffects(sum, row);
  if (!sum.stat.fixedAdditions.value().ofAncestors.empty()) addThoseOfAncestors(sum);

  // The conditions are asked in the interpreter's order, so that the same one fails first.
  const auto addAt = [&](ClassId anchorType, const x86::Gp& anchorRow, auto isOfRange) {
    for (const Channel* channel : sum.stat.channels) {
      if (isOfRange(channel->range.kind) && channel->lists[anchorType] != kNone)
        addListed(sum, *channel, cellOf(channel->lists[anchorType], anchorRow));
    }
  };
  addAt(kWorldClass, constant(vm::rowOf(linked_.layout.worldRef())),
        [](RangeKind kind) { return kind == RangeKind::World; });
  addAt(type, row, [](RangeKind kind) { return kind == RangeKind::To || kind == RangeKind::Local; });
  if (!sum.stat.fixedAdditions.value().ofOwner.empty()) {
    const Label unowned = cc_.newLabel();
    const x86::Gp owner = cc_.newInt64();
    cc_.mov(owner, cellOf(linked_.ownerColumns[type], row));
    cc_.test(owner, owner);
    cc_.jz(unowned);
    cc_.and_(owner.r32(), kRowLimit - 1);
    addAt(kPlayerClass, owner, [](RangeKind kind) { return kind == RangeKind::Player; });
    cc_.bind(unowned);
  }
  define(now().result, sum.total);
  cc_.bind(done);
}

}  // namespace pbml::vm::native
