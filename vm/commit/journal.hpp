#pragma once

#include <span>
#include <vector>

#include "vm/link/linked.hpp"
#include "vm/value/buffer.hpp"
#include "vm/world/origin.hpp"
#include "vm/world/progress.hpp"

namespace pbml::vm {

/// What different threads write to is kept this far apart.
inline constexpr size_t kCacheLine = 64;

struct LaneEntry {
  /// In the lanes of `set` and `goto`, where actors must be told apart, on each actor's first entry.
  static constexpr uint32_t kNewActor = 1U << 31U;

  uint32_t markedRow;
  uint32_t site;
  Slot value;

  uint32_t row() const { return markedRow & ~kNewActor; }
  bool beginsActor() const { return (markedRow & kNewActor) != 0; }
};

/// One journal's writes of one kind to one column. A lane that is not yet in use looks full, so that the interpreter
/// tests for both at once.
struct alignas(kCacheLine) Lane {
  LaneEntry* cursor = nullptr;
  LaneEntry* limit = nullptr;
  uint64_t latestActor = 0;
  /// Whether an actor may have written here to another object than its own.
  bool reachesOthers = false;
  Buffer<LaneEntry> storage;

  bool needsRoom() const { return cursor == limit; }
  std::span<const LaneEntry> entries() const {
    return cursor == nullptr ? std::span<const LaneEntry>() : std::span<const LaneEntry>(storage.begin(), cursor);
  }
  uint32_t markRow(uint32_t row, uint64_t actor) {
    return std::exchange(latestActor, actor) == actor ? row : row | LaneEntry::kNewActor;
  }
};

/// A write to a string, list, map or struct, or to a part of one.
struct DeepWrite {
  const WriteSite* site;
  Ref object;
  Slot value;
  uint64_t actor;
  ColumnId column;
  /// Where its keys begin in `Journal::operands`; it has one for each step of the site's path.
  uint32_t keys;
};

/// A write to a state that code both sets and changes by `goto`. Those two go into different lanes, which would lose
/// their order.
struct StateWrite {
  ColumnId column;
  uint32_t row;
  uint64_t actor;
  /// Where a `set` stands in its lane; `kNone` for a `goto`.
  uint32_t setEntry;
};

struct Emission {
  EventId event;
  /// Where its arguments begin among the operands.
  uint32_t arguments;
  const Range* range;
  /// The addressee, the city or the owner.
  Ref anchor;
  /// The replacement that it comes from, or null.
  const Origin* origin;
};

/// A call of one of the library's `Game` writes.
struct Request {
  enum class Kind : uint8_t {
    Tell,
    Reply,
    Ask,
    SkipPhase,
    SetActivePlayer,
    RemovePlayer,
    End,
    Record,
    Show,
    Renumber,
    Alias
  };

  Kind kind;
  Ref player = kNull;
  /// A line, a phase, a float or an object.
  Slot number = 0;
  /// Strings.
  Slot text = 0;
  Slot heading = 0;
  Span span = {};
  uint64_t actor = 0;
  const Order* order = nullptr;
};

/// What a run of actors has asked for. Each thread writes to a journal of its own; joined in order they are in
/// canonical order, and undoing an order is truncation.
class alignas(kCacheLine) Journal {
 public:
  struct LaneMark {
    size_t size;
    uint64_t latestActor;
  };
  struct Mark {
    /// For each lane in use.
    std::vector<LaneMark> lanes;
    size_t deepWrites = 0;
    size_t stateWrites = 0;
    size_t operands = 0;
    size_t cells = 0;
    size_t destroyed = 0;
    size_t emissions = 0;
    size_t requests = 0;
    size_t output = 0;
  };

  explicit Journal(const Linked& linked) : lanes(linked.lanes.size()) {}
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal() { clear(); }

  void makeRoom(LaneId id);
  void write(LaneId id, Ref object, uint32_t site, Slot value, uint64_t actor, bool marksActors);
  /// Keeps a cell alive for as long as the journal's entries.
  Slot hold(Slot cell);

  void mark(Mark& into) const;
  void truncate(const Mark& mark);
  /// Counts the journal among the world's holders of its cells, as it must be before the commit frees or changes any.
  void freezeCells();
  void clear();

  /// Set if the lanes hold just one chunk of this handler's runs.
  const HandlerPlan* chunkOf = nullptr;
  std::vector<Lane> lanes;
  std::vector<LaneId> lanesInUse;
  Buffer<DeepWrite> deepWrites;
  Buffer<StateWrite> stateWrites;
  Buffer<Slot> operands;
  Buffer<Ref> destroyed;
  Buffer<Emission> emissions;
  Buffer<Request> requests;
  Buffer<char> output;

 private:
  Buffer<Slot> cells_;
  bool frozen_ = false;
};

}  // namespace pbml::vm
