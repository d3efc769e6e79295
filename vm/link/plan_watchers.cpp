#include <set>

#include "core/library/natives.hpp"
#include "vm/link/flow.hpp"
#include "vm/link/linked.hpp"

namespace pbml::vm {
namespace {

/// Which of a function's first two locals hold the object whose condition is being evaluated: a bit for each.
using Subjects = uint8_t;
constexpr Subjects kSelfIsSubject = 1;
constexpr Subjects kTargetIsSubject = 2;

std::optional<Clock> clockReadBy(Native native) {
  switch (native) {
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

/// The columns that one condition may read, through any calls and effects. In doubt a read counts as of any object.
class ReadSet {
 public:
  ReadSet(const Linked& linked, const ConditionPlan& condition) : linked_(linked), type_(condition.type) {
    visit(condition.routine->id, kSelfIsSubject);
    while (!waiting_.empty()) {
      const auto [function, subjects] = waiting_.back();
      waiting_.pop_back();
      scan(linked.program.functions[function], subjects);
    }
  }

  const std::map<ColumnId, Rows>& columns() const { return columns_; }
  const std::set<ColumnId>& references() const { return references_; }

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

  void readAncestry() {
    static_assert(kParentField == 0);
    readOfEveryClass(&ClassLayout::firstField);
  }

  void visitEffect(const EffectPlan& effect, bool own) {
    const bool selfIsTarget = effect.channel == kNone && !effect.effect->survives;
    const Subjects subjects = own ? kTargetIsSubject | (selfIsTarget ? kSelfIsSubject : 0) : 0;
    visit(effect.effect->amount, subjects);
    visit(effect.effect->condition, subjects);
    if (effect.effect->survives) read(linked_.layout[effect.source].effectiveOwner, false);
  }

  void readChannel(const Channel& channel, ClassId type, bool own) {
    if (channel.range.kind == RangeKind::To) {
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

  void readMember(const Instruction& instruction, bool own) {
    const MemberRef& member = linked_.program.members[instruction.first];
    const MemberPlan& plan = linked_.members[instruction.first];
    // The subject's class may never get here, as when an effect's code is for another.
    own = own && member.parameterCount <= 1 && linked_.program.isA(type_, member.receiver);
    forEachClass(member.receiver, own, [&](ClassId type) {
      if (instruction.opcode == Opcode::CallMethod) return call(plan.methods[type - plan.firstClass], own);
      if (instruction.opcode == Opcode::LoadBase) return read(plan.columnOf(type), own);
      readModified(plan.columnOf(type), own);
    });
  }

  /// `own` says that the top of the stack is the subject.
  void note(const Instruction& instruction, bool own) {
    const Program& program = linked_.program;
    switch (instruction.opcode) {
      case Opcode::LoadAttribute:
      case Opcode::LoadBase:
      case Opcode::CallMethod: return readMember(instruction, own);
      case Opcode::Call: {
        const bool onSubject = own && program.functions[instruction.first].parameterCount == 1 &&
                               program.functions[instruction.first].hasSelf;
        return visit(instruction.first, onSubject ? kSelfIsSubject : 0);
      }
      case Opcode::All:
        return forEachClass(program.types[program.types[instruction.first].element].declaration, false,
                            [&](ClassId type) { read(linked_.layout[type].self, false); });
      case Opcode::Children:
      case Opcode::Has:
        return own ? read(linked_.layout[type_].children, true) : readOfEveryClass(&ClassLayout::children);
      case Opcode::Enclosing: return readAncestry();
      case Opcode::Effects: return readEffectList(program.effectQueries[instruction.first]);
      case Opcode::CallNative: {
        const auto native = static_cast<Native>(instruction.first);
        if (const auto clock = clockReadBy(native)) read(linked_.clocks[static_cast<size_t>(*clock)], false);
        if (native == Native::playerSees) readVisibility();
        return;
      }
      default: return;
    }
  }

  /// The subject's column that the instruction reads, or `kNone`.
  ColumnId ownColumnRead(const Instruction& instruction) const {
    if (instruction.opcode != Opcode::LoadAttribute ||
        !linked_.program.isA(type_, linked_.program.members[instruction.first].receiver))
      return kNone;
    return columnAsRead(linked_.members[instruction.first].columnOf(type_));
  }

  ColumnId columnAsRead(ColumnId column) const {
    const ColumnInfo& info = linked_.layout.columns()[column];
    return info.field == kOwnerField ? linked_.layout[info.owner].effectiveOwner : column;
  }

  /// Notes the read of a plain attribute of the object that the subject's `reference` refers to, if it is one.
  bool readThrough(ColumnId reference, const Instruction& instruction) {
    bool plain = instruction.opcode == Opcode::LoadAttribute;
    if (plain)
      linked_.forEachColumn(instruction.first,
                            [&](ColumnId column) { plain = plain && !linked_.columns[column].feelsEffects(); });
    if (!plain) return false;
    linked_.forEachColumn(instruction.first, [&](ColumnId column) { columns_[columnAsRead(column)].referred = true; });
    references_.insert(reference);
    return true;
  }

  void scan(const Function& function, Subjects subjects) {
    const std::vector<bool> targets = jumpTargets(function);
    // What the instruction before has left on top of the stack: the subject, or one of its attributes.
    bool subjectOnTop = false;
    ColumnId attributeOnTop = kNone;
    for (size_t at = 0; at < function.code.size(); ++at) {
      const Instruction& instruction = function.code[at];
      const bool own = subjectOnTop && !targets[at];
      if (attributeOnTop == kNone || targets[at] || !readThrough(attributeOnTop, instruction)) note(instruction, own);
      attributeOnTop = own ? ownColumnRead(instruction) : kNone;
      subjectOnTop = instruction.opcode == Opcode::LoadLocal && instruction.first < 2 &&
                     ((subjects >> instruction.first) & 1) != 0;
    }
  }

  const Linked& linked_;
  ClassId type_;
  std::map<ColumnId, Rows> columns_;
  std::set<ColumnId> references_;
  std::set<std::pair<FunctionId, Subjects>> visited_;
  std::vector<std::pair<FunctionId, Subjects>> waiting_;
};

}  // namespace

void planWatchers(Linked& linked) {
  for (uint32_t condition = 0; condition < linked.conditions.size(); ++condition) {
    const ReadSet reads(linked, linked.conditions[condition]);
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
