#pragma once

#include <array>
#include <vector>

#include "vm/link/layout.hpp"
#include "vm/link/routine.hpp"

// What the VM works out once from a program, so that running it looks nothing up by name.

namespace pbml::vm {

/// A method of one class.
struct Dispatch {
  const Routine* routine = nullptr;
  /// The columns of states with their own answer; the first that is active wins.
  std::vector<std::pair<ColumnId, const Routine*>> overrides;

  const Routine& select(const Slot* const* columns, Ref object) const {
    for (const auto& [state, answer] : overrides) {
      if (columns[state][rowOf(object)] != 0) return *answer;
    }
    return *routine;
  }
};

/// A `MemberRef`, resolved. The tables are indexed by class, less the receiver's first.
struct MemberPlan {
  ClassId firstClass = 0;
  std::vector<ColumnId> columns;
  std::vector<Dispatch> methods;
  /// Set where there is only one answer.
  ColumnId soleColumn = kNone;
  const Routine* soleRoutine = nullptr;

  ColumnId columnOf(ClassId type) const { return columns[type - firstClass]; }
};

/// Writes to a whole number, boolean, enum or reference queue in a lane for their column and kind. The lanes' order is
/// the order of the merge.
enum class LaneKind : uint8_t { Set, Add, Subtract, Floor, Ceiling, Goto };
inline constexpr size_t kLaneKinds = 6;
using LaneId = uint32_t;

struct LanePlan {
  ColumnId column = kNone;
  LaneKind kind = LaneKind::Set;
};

/// The types along a `Place`.
struct PathStep {
  TypeId container = kNone;
  TypeKind kind = TypeKind::List;
  /// Of a struct.
  uint32_t field = kNone;
  bool stringKey = false;
  bool objectKey = false;
};
struct PathPlan {
  std::vector<PathStep> steps;
  /// How many steps take their key from the stack.
  uint32_t keyCount = 0;
  TypeId type = kNone;
};

/// One deferred write in the source.
struct WriteSite {
  uint32_t id = 0;
  Span span;
  WriteKind kind = WriteKind::Set;
  /// Of the attribute.
  std::string_view name;
  const MemberPlan* member = nullptr;
  const PathPlan* path = nullptr;
  TypeId valueType = kNone;
  bool valueOnHeap = false;
  /// Of a `goto`: the state entered.
  const MemberPlan* destination = nullptr;
};

/// In place of a layer's rank: above them all.
inline constexpr uint32_t kAllLayers = UINT32_MAX;

struct EffectPlan {
  uint32_t id = 0;
  const Effect* effect = nullptr;
  ClassId source = kNone;
  /// Among the source's effects.
  uint32_t index = 0;
  const Routine* amount = nullptr;
  const Routine* condition = nullptr;
  // Columns of the source, each `kNone` where it is not needed.
  ColumnId state = kNone;
  ColumnId moment = kNone;
  /// Where the effect is listed, and its position there.
  ColumnId anchor = kNone;
  ColumnId position = kNone;
  /// `kNone` for range Local.
  uint32_t channel = kNone;

  /// What it adds whenever it holds, if that is a constant.
  std::optional<int64_t> fixedAddition = std::nullopt;
  /// Whether its amount or condition may need a stat. If not, it can be part of no cycle.
  bool readsStats = true;
  int64_t layer = 0;
  /// How many of the program's layers are below its own.
  uint32_t layerRank = 0;
  /// Its code reads stats as the layers below this rank make them.
  uint32_t readsLayersBelow = kAllLayers;

  // The rest is of an effect with a key or a `for`; see vm/world/effect_expansion.hpp.
  const Routine* key = nullptr;
  TypeKind keyKind = TypeKind::Int;
  const Routine* items = nullptr;
  TypeId itemType = kNone;
  bool itemsAreCells = false;
  /// Which of the image's conditions stands for its expansion.
  uint32_t expansion = kNone;
  /// Whether its expansion stays true from one commit to the next.
  bool expansionLasts = false;
  // Columns of the source: two lists, and whether they may be used.
  ColumnId keptItems = kNone;
  ColumnId keptKeys = kNone;
  ColumnId isExpanded = kNone;
  /// A column of the world; see `Effect::survivingItems`.
  ColumnId survivingItems = kNone;
};

/// The effects of one range on one stat of one type. They are listed at their anchors: the city, the owner, `world` or
/// the object that they are aimed at. So a stat's reader finds just those that reach it.
struct Channel {
  Range range;
  MemberRefId stat = kNone;
  /// By class: the column of its anchors' lists, or `kNone`.
  std::vector<ColumnId> lists;
  /// Of a stat that is a map: likewise, the column of the same effects sorted by key.
  std::vector<ColumnId> byKey;
  std::vector<const EffectPlan*> effects;
};

/// The columns that list the effects on one stat, sorted by how their anchors are found.
struct FixedAdditions {
  /// For the stat's object and each of its ancestors: a channel's columns, by class.
  std::vector<const ColumnId*> ofAncestors;
  std::vector<ColumnId> ofWorld;
  std::vector<ColumnId> ofTarget;
  std::vector<ColumnId> ofOwner;
};

/// Of which objects a condition reads a column.
struct Rows {
  /// The object whose condition it is.
  bool own = false;
  /// Those that its own attributes refer to, as in `enemy.hull` and `owner.life`.
  bool referred = false;
  bool any = false;
};

struct Watcher {
  uint32_t condition = 0;
  Rows rows;
};

struct ColumnPlan {
  std::array<LaneId, kLaneKinds> lanes{kNone, kNone, kNone, kNone, kNone, kNone};
  bool assignedImmediately = false;
  bool readPending = false;
  // Of a state: whether any code sets it, and whether any `goto` leaves or enters it.
  bool isSet = false;
  bool hasGoto = false;
  /// Whether a commit must list the rows that change.
  bool tracked = false;
  /// Which state it is, if any.
  StateId state = kNone;
  std::vector<Watcher> watchers;
  /// The effects whose range is `to` this column.
  std::vector<const EffectPlan*> aims;
  // Of a stat.
  std::vector<const EffectPlan*> localEffects;
  std::vector<const Channel*> channels;
  /// Whether the stat lives in its slot, and none of its effects has a layer or a `for`.
  bool hasOnlyPlainEffects = false;
  /// Set if they also each add a constant, under no condition that needs a stat or a source that may be gone.
  std::optional<FixedAdditions> fixedAdditions;

  LaneId lane(LaneKind kind) const { return lanes[static_cast<size_t>(kind)]; }
  bool mixesSetAndGoto() const { return isSet && hasGoto; }
  /// Whether a write must do more than go into its lane.
  bool notesWrites() const { return readPending || mixesSetAndGoto(); }
  bool feelsEffects() const { return !localEffects.empty() || !channels.empty(); }
};

struct ConditionPlan {
  ClassId type = kNone;
  StateId state = kNone;
  const Routine* routine = nullptr;
  /// The references through which it reads other objects.
  std::vector<ColumnId> references = {};
  /// Whether it reads the phase, step, round or holder of priority, which have no value between turns.
  bool readsPlaceInTurn = false;
  /// If set, it stands for the list and key of this effect, which stands in `state`, and has no routine.
  const EffectPlan* expands = nullptr;
};

struct HandlerPlan {
  uint32_t id = 0;
  ClassId type = kNone;
  /// Among the class's handlers.
  uint32_t index = 0;
  StateId state = kNone;
  StepId step = kNone;
  Dispatch dispatch;
};

struct ListenerPlan {
  uint32_t id = 0;
  ClassId type = kNone;
  /// Among the class's listeners.
  uint32_t index = 0;
  StateId state = kNone;
  EventId event = kNone;
  const Routine* routine = nullptr;
  bool instead = false;
  bool survives = false;
  /// Of an `instead` listener.
  const Routine* condition = nullptr;
  /// Its directories: one for each range but World and `to` that its event is emitted with.
  std::vector<std::pair<Range, uint32_t>> directories = {};
};

/// The members of a class body or of one state.
struct ScopePlan {
  /// Of a state.
  ColumnId column = kNone;
  /// Of a state: not 0 once its `enter` has been due, until its `exit` is.
  ColumnId announced = kNone;
  /// When it became active; only where it has `=` effects.
  ColumnId moment = kNone;
  /// Which condition it follows, if it is derived.
  uint32_t condition = kNone;
  /// Whether anything lists the objects that are in it.
  bool listed = false;
  std::vector<StateId> inner;
  std::vector<const HandlerPlan*> handlers;
  std::vector<const ListenerPlan*> listeners;
  std::vector<const EffectPlan*> effects;
};

struct ClassPlan {
  /// The class body, then the states.
  std::vector<ScopePlan> scopes;
  /// As they run: outer before inner, and inner before outer.
  std::vector<Block> enters;
  std::vector<Block> exits;
  /// The columns that can hold references, `parent` and `owner` aside.
  std::vector<ColumnId> referenceColumns;
  /// The columns that list the effects anchored at its objects.
  std::vector<ColumnId> anchorLists;
  /// Without a routine if the class has none.
  Dispatch visibleTo;
  bool alwaysVisible = false;
  std::vector<FunctionId> revealedWhen;

  const ScopePlan& scope(StateId state) const { return scopes[state + 1]; }
  ScopePlan& scope(StateId state) { return scopes[state + 1]; }
};

struct StepPlan {
  std::vector<const HandlerPlan*> handlers;
  bool hasCommands = false;
};

/// What conditions can read of the game's progress. `world` keeps the last reading of each in a column.
enum class Clock : uint8_t { Turn, Phase, Step, Round, Players, ActivePlayer, PriorityPlayer };
inline constexpr size_t kClocks = 7;

}  // namespace pbml::vm
