#pragma once

#include <cstddef>
#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/debug/assert.hpp"
#include "vm/value/slot.hpp"

namespace pbml::vm {

namespace memory {
struct Account;
}

enum class CellKind : uint8_t { String, List, Map, Struct };

/// The head of a string, list, map or struct. Cells hold objects only by handle, so they form no cycles and counting
/// frees them all.
///
/// A cell starts *local*: one thread counts its holders, and changes it in place while it has only one. Whatever
/// outlives a wave is *frozen*: running code then borrows it without counting, so threads can share it, and its count
/// is of the world's holders alone, which change only between waves. A program's constants are *immortal*: frozen, and
/// never counted at all, so games on several threads can share them.
struct Cell {
  static constexpr uint32_t kFrozen = 1U << 31U;
  static constexpr uint32_t kImmortal = 1U << 30U;

  uint32_t holders;
  CellKind kind;
  /// Whether a list's items or a map's values are cells.
  bool holdsCells;
  /// Whether a map's keys are strings.
  bool stringKeys;
  /// Whether a string is known to be ASCII.
  bool ascii;
  uint32_t size;
  uint32_t capacity;

  bool frozen() const { return (holders & kFrozen) != 0; }
  Slot* slots() { return reinterpret_cast<Slot*>(this + 1); }
};

inline Cell* asCell(Slot slot) { return std::bit_cast<Cell*>(slot); }
inline Slot fromCell(const Cell* cell) { return std::bit_cast<Slot>(cell); }
/// The bytes of a string, or the items of a list or map.
inline uint32_t sizeOf(Slot slot) { return slot == 0 ? 0 : asCell(slot)->size; }

/// A local cell with one holder and no contents yet.
Cell* allocateCell(CellKind kind, size_t capacity);
/// Gives a cell at least that capacity; it may move.
Cell* growCell(Cell* cell, size_t capacity);
/// Frees the cell alone, not what it holds.
void freeCell(Cell* cell);

// Counting by running code.

inline Slot retain(Slot slot) {
  if (slot != 0 && !asCell(slot)->frozen()) ++asCell(slot)->holders;
  return slot;
}
/// Lets go, and says whether the cell must now be destroyed.
inline bool releaseIsLast(Slot slot) { return slot != 0 && !asCell(slot)->frozen() && --asCell(slot)->holders == 0; }
void destroyLocal(Slot slot);
inline void release(Slot slot) {
  if (releaseIsLast(slot)) destroyLocal(slot);
}
Cell* replaceWithCopy(Slot& slot);
/// Makes the cell in `slot`, which is not empty, one that may be changed in place.
inline Cell* unshare(Slot& slot) { return asCell(slot)->holders == 1 ? asCell(slot) : replaceWithCopy(slot); }

// Counting by the world.

/// Adds a holder, freezing the cell first if need be. The local holders' counts lapse.
Slot freeze(Slot slot);
/// Takes away a holder that `freeze` added. No running code may still be borrowing the cell.
void drop(Slot slot);
/// As `unshare`, for a frozen cell whose holders are all counted.
Cell* unshareFrozen(Slot& slot);

/// Makes a cell and all within it immortal, and lists those that the caller must free in the end.
void immortalize(Slot slot, std::vector<Cell*>& owned);

/// Copies the cells of one game for another. Their counts are not atomic, so games that may run on different threads
/// can share only immortal cells. The originals are only read, and a cell with several holders is copied once.
///
/// While one lives, each `Value` that its thread copies gets a cell of its own too.
class CellCopier {
 public:
  CellCopier();
  CellCopier(const CellCopier&) = delete;
  CellCopier& operator=(const CellCopier&) = delete;
  ~CellCopier();

  static CellCopier& ofThisThread();

  /// Makes `into`, which must be empty, a holder of a frozen copy. If this throws, `into` can still be dropped.
  void copy(Slot original, Slot& into);

 private:
  /// Copies the cell alone, and lists the cells within it as still to be copied.
  void copyOne(Slot original, Slot& into);

  std::unordered_map<Slot, Cell*> copiesOfShared_;
  std::vector<std::pair<Slot, Slot*>> waiting_;
};

/// One local count on a cell.
class Local {
 public:
  explicit Local(Slot owned = 0) : slot_(owned) {}
  Local(Local&& other) noexcept : slot_(other.take()) {}
  Local& operator=(Local&& other) noexcept {
    std::swap(slot_, other.slot_);
    return *this;
  }
  ~Local() { release(slot_); }

  Slot& operator*() { return slot_; }
  Slot operator*() const { return slot_; }
  Slot take() { return std::exchange(slot_, 0); }

 private:
  Slot slot_;
};

/// A value of any type that the host may keep for as long as it likes. It must not outlive the game's `Image`.
class Value {
 public:
  Value() = default;
  static Value plain(Slot slot) { return Value(slot); }
  /// Takes over a local cell, or shares a frozen one.
  static Value cell(Slot slot);
  static Value of(Slot slot, bool onHeap) { return onHeap ? cell(slot) : plain(slot); }

  Value(const Value& other) : Value(other.counted_ ? other.copyOfCell() : Value(other.slot_)) {}
  Value(Value&& other) noexcept
      : slot_(std::exchange(other.slot_, 0)),
        counted_(std::exchange(other.counted_, false)),
        account_(std::move(other.account_)) {}
  Value& operator=(Value other) noexcept {
    std::swap(slot_, other.slot_);
    std::swap(counted_, other.counted_);
    std::swap(account_, other.account_);
    return *this;
  }
  ~Value() {
    if (counted_) dropCell();
  }

  Slot slot() const { return slot_; }

 private:
  explicit Value(Slot slot) : slot_(slot) {}

  /// An empty value that will be a holder of a cell, on the thread's present account.
  static Value holder();
  Value copyOfCell() const;
  void dropCell();

  Slot slot_ = 0;
  bool counted_ = false;
  /// The account that was charged for the cell, which the host may drop long after the game's code has returned.
  std::shared_ptr<memory::Account> account_;
};

}  // namespace pbml::vm
