#include <set>

#include "core/library/natives.hpp"
#include "vm/ir/build.hpp"
#include "vm/link/linked.hpp"

namespace pbml::vm {
namespace {

/// Which of a function's first two locals hold the object whose condition is being evaluated: a bit for each.
using Subjects = uint8_t;
constexpr Subjects kSelfIsSubject = 1;
constexpr Subjects kTargetIsSubject = 2;

std::optional<Clock> clockReadBy(Native native) {
  switch (native) {
    case Native::gameMissedTurns:
    case Native::gameTurn: return Clock::Turn;
    case Native::gamePhase: return Clock::Phase;
    case Native::gameStep: return Clock::Step;
    case Native::gameRound: return Clock::Round;
    case Native::gamePlayers: return Clock::Players;
    case Native::gameActivePlayer: return Clock::ActivePlayer;
    case Native::gamePriorityPlayer: return Clock::PriorityPlayer;
    default: return std::nullopt;
  }
}

using CodeCache = std::map<FunctionId, ir::Code>;

/// The columns that one condition may read, through any calls and effects. In doubt a read counts as of any object.
class ReadSet {
 public:
  ReadSet(const Linked& linked, const ConditionPlan& condition, CodeCache& cache)
      : linked_(linked), cache_(cache), type_(condition.type) {
    if (condition.expands == nullptr) {
      visit(condition.routine->id, kSelfIsSubject);
    } else {
      visitExpansion(*condition.expands, kSelfIsSubject);
    }
    while (!waiting_.empty()) {
      const auto [function, subjects] = waiting_.back();
      waiting_.pop_back();
      scan(codeOf(function), subjects);
    }
  }

  const std::map<ColumnId, Rows>& columns() const { return columns_; }
  const std::set<ColumnId>& references() const { return references_; }
  /// Whether what it reads can change between two commits.
  bool isVolatile() const {
    return readsGame_ || std::ranges::any_of(columns_, [&](const auto& read) {
             return linked_.columns[read.first].assignedImmediately;
           });
  }
  bool readsStats() const {
    return std::ranges::any_of(columns_, [&](const auto& read) { return linked_.columns[read.first].feelsEffects(); });
  }

 private:
  void visit(FunctionId function, Subjects subjects) {
    if (function != kNone && visited_.emplace(function, subjects).second) waiting_.emplace_back(function, subjects);
  }

  void read(ColumnId column, bool own) {
    if (column != kNone) (own ? columns_[column].own : columns_[column].any) = true;
  }

  /// Calls `use` with each class that a receiver of that type can have.
  template <typename Use>
  void forEachClass(ObjectTypeId receiver, bool own, Use use) {
    if (own) return use(type_);
    for (const ClassId type : linked_.program.objectTypes[receiver].classes) use(type);
  }

  void readOfEveryClass(ColumnId ClassLayout::*column) {
    forEachClass(static_cast<ObjectTypeId>(linked_.program.objectTypes.size() - 1), false,
                 [&](ClassId type) { read(linked_.layout[type].*column, false); });
  }

  void readNumbers() {
    if (!linked_.program.hidesIds()) return;
    for (ClassId type = 0; type < linked_.classes.size(); ++type)
      read(linked_.layout[type].column(linked_.program.classes[type].numberField), false);
  }

  void readAncestry() {
    static_assert(kParentField == 0);
    readOfEveryClass(&ClassLayout::firstField);
  }

  void visitExpansion(const EffectPlan& plan, Subjects source) {
    const Effect& effect = *plan.effect;
    visit(effect.items, source);
    visit(effect.key, effect.survives ? 0 : source);
    if (effect.survives) read(linked_.layout[plan.source].effectiveOwner, source != 0);
  }

  void visitEffect(const EffectPlan& effect, bool own) {
    const bool selfIsTarget = effect.channel == kNone && !effect.effect->survives;
    const Subjects subjects = own ? kTargetIsSubject | (selfIsTarget ? kSelfIsSubject : 0) : 0;
    visit(effect.effect->amount, subjects);
    visit(effect.effect->condition, subjects);
    visitExpansion(effect, subjects & kSelfIsSubject);
    read(effect.survivingItems, false);
  }

  void readChannel(const Channel& channel, ClassId type, bool own) {
    if (channel.range.kind == RangeKind::To || channel.range.kind == RangeKind::Local) {
      read(channel.lists[type], own);
    } else {
      for (const ColumnId list : channel.lists) read(list, false);
    }
    if (channel.range.kind == RangeKind::Enclosing) readAncestry();
    if (channel.range.kind == RangeKind::Player) read(linked_.layout[type].effectiveOwner, own);
    for (const EffectPlan* effect : channel.effects) visitEffect(*effect, own);
  }

  void readModified(ColumnId column, bool own) {
    const ColumnInfo& info = linked_.layout.columns()[column];
    const ClassLayout& layout = linked_.layout[info.owner];
    read(columnAsRead(column), own);
    for (const EffectPlan* effect : linked_.columns[column].localEffects) {
      read(effect->state, own);
      if (!own) read(layout.self, false);
      visitEffect(*effect, own);
    }
    for (const Channel* channel : linked_.columns[column].channels) readChannel(*channel, info.owner, own);
  }

  void call(const Dispatch& dispatch, bool own) {
    visit(dispatch.routine->id, own ? kSelfIsSubject : 0);
    for (const auto& [state, routine] : dispatch.overrides) {
      read(state, own);
      visit(routine->id, own ? kSelfIsSubject : 0);
    }
  }

  void readVisibility() {
    readOfEveryClass(&ClassLayout::effectiveOwner);
    for (const ClassPlan& plan : linked_.classes) {
      if (plan.visibleTo.routine != nullptr) call(plan.visibleTo, false);
      for (const FunctionId condition : plan.revealedWhen) visit(condition, 0);
    }
  }

  void readEffectList(const EffectQuery& query) {
    const auto readStat = [&](ColumnId column) {
      if (linked_.columns[column].feelsEffects()) readModified(column, false);
    };
    if (query.stat != kNone) return linked_.forEachColumn(query.stat, readStat);
    for (ColumnId column = 0; column < linked_.columns.size(); ++column) readStat(column);
  }

  void readMember(const ir::Instruction& instruction, bool own) {
    const MemberRef& member = linked_.program.members[instruction.first];
    const MemberPlan& plan = linked_.members[instruction.first];
    // The subject's class may never get here, as when an effect's code is for another.
    own = own && linked_.program.isA(type_, member.receiver);
    forEachClass(member.receiver, own, [&](ClassId type) {
      if (instruction.is(ir::Operation::CallMethod)) return call(plan.methods[type - plan.firstClass], own);
      if (instruction.is(ir::Operation::LoadBase)) return read(plan.columnOf(type), own);
      readModified(plan.columnOf(type), own);
    });
  }

  /// `own` says that the first input is the subject.
  void note(const ir::Instruction& instruction, bool own) {
    const Program& program = linked_.program;
    switch (instruction.operation) {
      case ir::Operation::LoadAttribute:
      case ir::Operation::LoadBase:
      case ir::Operation::LoadStatValue:
      case ir::Operation::CallMethod: return readMember(instruction, own);
      case ir::Operation::Call: {
        const bool onSubject = own && program.functions[instruction.first].hasSelf;
        return visit(instruction.first, onSubject ? kSelfIsSubject : 0);
      }
      case ir::Operation::All:
        return forEachClass(program.types[program.types[instruction.first].element].declaration, false,
                            [&](ClassId type) { read(linked_.layout[type].self, false); });
      case ir::Operation::Children:
      case ir::Operation::Has:
        return own ? read(linked_.layout[type_].children, true) : readOfEveryClass(&ClassLayout::children);
      case ir::Operation::LastSeen:
      case ir::Operation::LastSeenMember:
        readsGame_ = true;
        return read(linked_.clocks[static_cast<size_t>(Clock::Turn)], false);
      case ir::Operation::LoadId: return readNumbers();
      case ir::Operation::Enclosing: return readAncestry();
      case ir::Operation::Effects:
      case ir::Operation::EffectsOnKey: return readEffectList(program.effectQueries[instruction.first]);
      case ir::Operation::CallNative: {
        const auto native = static_cast<Native>(instruction.first);
        if (const auto clock = clockReadBy(native)) read(linked_.clocks[static_cast<size_t>(*clock)], false);
        readsGame_ = readsGame_ || kNatives.at(instruction.first).conduct == Conduct::ReadsGame;
        if (native == Native::playerSees) readVisibility();
        return;
      }
      default: return;
    }
  }

  /// The subject's column that the instruction reads, or `kNone`.
  ColumnId ownColumnRead(const ir::Instruction& instruction) const {
    if (!instruction.is(ir::Operation::LoadAttribute) ||
        !linked_.program.isA(type_, linked_.program.members[instruction.first].receiver))
      return kNone;
    return columnAsRead(linked_.members[instruction.first].columnOf(type_));
  }

  ColumnId columnAsRead(ColumnId column) const {
    const ColumnInfo& info = linked_.layout.columns()[column];
    return info.field == kOwnerField ? linked_.layout[info.owner].effectiveOwner : column;
  }

  /// Notes the read of a plain attribute of the object that the subject's `reference` refers to, if it is one.
  bool readThrough(ColumnId reference, const ir::Instruction& instruction) {
    bool plain = instruction.is(ir::Operation::LoadAttribute);
    if (plain)
      linked_.forEachColumn(instruction.first,
                            [&](ColumnId column) { plain = plain && !linked_.columns[column].feelsEffects(); });
    if (!plain) return false;
    linked_.forEachColumn(instruction.first, [&](ColumnId column) { columns_[columnAsRead(column)].referred = true; });
    references_.insert(reference);
    return true;
  }

  const ir::Code& codeOf(FunctionId function) {
    auto found = cache_.find(function);
    if (found == cache_.end())
      found = cache_.emplace(function, ir::build(linked_.program, linked_.program.functions[function])).first;
    return found->second;
  }

  void scan(const ir::Code& code, Subjects subjects) {
    // By slot: whether it holds the subject, and which of the subject's attributes it holds.
    std::vector<bool> isSubject(code.slots.size());
    std::vector<ColumnId> attributes(code.slots.size(), kNone);
    for (ir::SlotId local = 0; local < std::min(code.source->parameterCount, 2U); ++local)
      isSubject[local] = ((subjects >> local) & 1U) != 0;
    for (const ir::Block& block : code.blocks) {
      for (const ir::Instruction& instruction : block.instructions) {
        const ir::SlotId input = instruction.inputs.empty() ? kNone : instruction.inputs.front().slot;
        const bool own = input != kNone && isSubject[input];
        if (input == kNone || attributes[input] == kNone || !readThrough(attributes[input], instruction))
          note(instruction, own);
        const ir::SlotId result = instruction.result;
        if (!own || result == kNone || !code.isTemporary(result) || code.slots[result].isJoin) continue;
        isSubject[result] = instruction.is(ir::Operation::Copy);
        attributes[result] = ownColumnRead(instruction);
      }
    }
  }

  const Linked& linked_;
  CodeCache& cache_;
  ClassId type_;
  std::map<ColumnId, Rows> columns_;
  std::set<ColumnId> references_;
  bool readsGame_ = false;
  std::set<std::pair<FunctionId, Subjects>> visited_;
  std::vector<std::pair<FunctionId, Subjects>> waiting_;
};

}  // namespace

void planWatchers(Linked& linked) {
  CodeCache cache;
  for (uint32_t condition = 0; condition < linked.conditions.size(); ++condition) {
    const ReadSet reads(linked, linked.conditions[condition], cache);
    if (const EffectPlan* expanded = linked.conditions[condition].expands) {
      // An expansion is worked out from final values, which are not what the code of a layer reads.
      const bool lasts = !reads.isVolatile() && (expanded->effect->layer == kNone || !reads.readsStats());
      linked.effects[expanded->id].expansionLasts = lasts;
      if (!lasts) continue;
    }
    for (const auto& [column, rows] : reads.columns()) linked.columns[column].watchers.push_back({condition, rows});
    linked.conditions[condition].references.assign(reads.references().begin(), reads.references().end());
    linked.conditions[condition].readsPlaceInTurn = std::ranges::any_of(
        std::array{Clock::Phase, Clock::Step, Clock::Round, Clock::PriorityPlayer},
        [&](Clock clock) { return reads.columns().contains(linked.clocks[static_cast<size_t>(clock)]); });
  }
  for (ClassId type = 0; type < linked.classes.size(); ++type) {
    const Class& declaration = linked.program.classes[type];
    for (StateId state = 0; state < declaration.states.size(); ++state) {
      linked.columns[linked.classes[type].scope(state).column].state = state;
    }
  }
  for (ColumnId column = 0; column < linked.columns.size(); ++column) {
    ColumnPlan& plan = linked.columns[column];
    const FieldId field = linked.layout.columns()[column].field;
    plan.tracked = !plan.watchers.empty() || !plan.aims.empty() || plan.state != kNone || field == kParentField ||
                   field == kOwnerField;
  }
}

}  // namespace pbml::vm
