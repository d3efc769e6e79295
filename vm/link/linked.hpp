#pragma once

#include <deque>
#include <map>
#include <memory>

#include "vm/link/image.hpp"
#include "vm/link/plans.hpp"
#include "vm/link/tier.hpp"
#include "vm/value/cell.hpp"

namespace pbml::vm {

/// The inside of an `Image`. Plans point at each other, so those that are added one by one are kept in deques.
struct Linked {
  Linked(std::shared_ptr<const Program> compiled, ImageOptions chosen);
  Linked(const Linked&) = delete;
  Linked& operator=(const Linked&) = delete;
  ~Linked();

  std::shared_ptr<const Program> keptProgram;
  const Program& program;
  ImageOptions options;
  Layout layout;

  std::vector<Slot> constants;
  /// By column.
  std::vector<Slot> initialValues;
  /// By step: its name, and its phase's.
  std::vector<std::pair<Slot, Slot>> stepNames;
  std::vector<Cell*> immortals;

  /// By function.
  std::vector<Routine> routines;
  /// By the address of their first op.
  std::map<const Op*, const Routine*> routinesByAddress;

  std::vector<MemberPlan> members;
  std::vector<ColumnPlan> columns;
  std::vector<ClassPlan> classes;
  /// By class: the columns of the parent and of the inherited owner.
  std::vector<ColumnId> parentColumns;
  std::vector<ColumnId> ownerColumns;
  std::vector<StepPlan> steps;
  std::vector<LanePlan> lanes;
  /// Those of derived states, and from `firstExpansion` on those that stand for effects.
  std::vector<ConditionPlan> conditions;
  uint32_t firstExpansion = 0;
  std::vector<const EffectPlan*> effectsWithSurvivingItems;
  /// By event, in canonical order.
  std::vector<std::vector<const ListenerPlan*>> listenersByEvent;
  /// Likewise the `instead` listeners, which are not among those.
  std::vector<std::vector<const ListenerPlan*>> replacersByEvent;
  bool hasReplacers = false;
  uint32_t directoryCount = 0;
  std::array<ColumnId, kClocks> clocks{};
  /// By type: the object types that its values can refer to.
  std::vector<std::vector<ObjectTypeId>> referents;
  std::deque<HandlerPlan> handlers;
  std::deque<ListenerPlan> listeners;
  std::deque<EffectPlan> effects;
  std::deque<Channel> channels;
  std::deque<PathPlan> paths;
  std::deque<WriteSite> sites;
  /// Those that tell a debugger when they are reached.
  std::deque<Span> statements;

  /// Null if all is interpreted.
  std::unique_ptr<Tier> tier;

  const Routine& routineAt(const Op* op) const { return *std::prev(routinesByAddress.upper_bound(op))->second; }
  Slot zeroValue(TypeId type) const;
  Dispatch dispatchOf(ClassId type, const Method& method) const;
  /// `Ship.hull`.
  std::string columnName(ColumnId column) const;

  /// Calls `visit` with the member's column in each class that has it.
  template <typename Visit>
  void forEachColumn(MemberRefId member, Visit visit) const {
    for (const ColumnId column : members[member].columns) {
      if (column != kNone) visit(column);
    }
  }
  /// Calls `visit` with each function that the instruction may call.
  template <typename Visit>
  void forEachCallee(const Instruction& instruction, Visit visit) const {
    if (instruction.opcode == Opcode::Call) visit(instruction.first);
    if (instruction.opcode != Opcode::CallMethod) return;
    for (const Dispatch& dispatch : members[instruction.first].methods) {
      if (dispatch.routine != nullptr) visit(dispatch.routine->id);
      for (const auto& answer : dispatch.overrides) visit(answer.second->id);
    }
  }
};

// The steps of planning, in order. None of them runs or threads any code.

/// Resolves members, and lays out each class's states, handlers, listeners and blocks.
void planClasses(Linked& linked);
void planEffects(Linked& linked);
/// Finds from the code which columns are written how, and what each function may do.
void planWrites(Linked& linked);
/// Finds from the code what each derived state's condition may read.
void planWatchers(Linked& linked);
/// This one needs the constants. Throws `Fault` if a `layer` is 0.
void rankLayers(Linked& linked);
/// Finds short cuts for reading stats. This one needs the constants too.
void planPlainEffects(Linked& linked);

}  // namespace pbml::vm
