#include "vm/value/cell.hpp"

#include <algorithm>
#include <cstring>

#include "vm/value/blocks.hpp"
#include "vm/value/list.hpp"
#include "vm/value/map.hpp"
#include "vm/value/memory.hpp"
#include "vm/value/string.hpp"
#include "vm/value/struct.hpp"

namespace pbml::vm {
namespace {

constexpr size_t kMaxCapacity = size_t{1} << 29U;

thread_local constinit CellCopier* activeCopier = nullptr;

size_t cellBytes(CellKind kind, size_t capacity) {
  switch (kind) {
    case CellKind::String: return sizeof(StringCell) + capacity;
    case CellKind::List: return sizeof(Cell) + capacity * sizeof(Slot);
    case CellKind::Map:
      return sizeof(MapCell) + capacity * (sizeof(MapEntry) + MapCell::kBucketsPerEntry * sizeof(uint32_t));
    case CellKind::Struct: return sizeof(Cell) + capacity * (sizeof(Slot) + sizeof(bool));
  }
  return 0;
}

bool isLeaf(const Cell* cell) { return !cell->holdsCells && !cell->stringKeys; }

template <typename Visit>
void forEachChild(Cell* cell, Visit visit) {
  if (isLeaf(cell)) return;
  if (cell->kind == CellKind::Map) {
    for (MapEntry& entry : entriesOf(fromCell(cell))) {
      if (cell->stringKeys) visit(entry.key);
      if (cell->holdsCells) visit(entry.value);
    }
    return;
  }
  for (uint32_t i = 0; i < cell->size; ++i) {
    if (cell->kind == CellKind::List || cellFlagsOf(cell)[i]) visit(cell->slots()[i]);
  }
}

/// Finishes `root` and each cell within it that `enter` admits. Values may nest without limit, so it does not recurse.
template <typename Enter, typename Finish>
[[gnu::noinline]] void walkCells(Cell* root, Enter enter, Finish finish) {
  if (isLeaf(root)) return finish(root);
  std::vector<Cell*> waiting;
  for (Cell* cell = root;;) {
    forEachChild(cell, [&](Slot child) {
      if (!enter(child)) return;
      if (isLeaf(asCell(child))) return finish(asCell(child));
      waiting.push_back(asCell(child));
    });
    finish(cell);
    if (waiting.empty()) return;
    cell = waiting.back();
    waiting.pop_back();
  }
}

bool isCounted(Slot slot) { return slot != 0 && (asCell(slot)->holders & Cell::kImmortal) == 0; }

bool freezeIsFirst(Slot slot) {
  if (!isCounted(slot)) return false;
  Cell* cell = asCell(slot);
  const bool first = !cell->frozen();
  cell->holders = first ? Cell::kFrozen + 1 : cell->holders + 1;
  return first;
}

bool dropIsLast(Slot slot) { return isCounted(slot) && --asCell(slot)->holders == Cell::kFrozen; }

/// Does what readers would otherwise do lazily, since they may not write to a frozen cell.
void prepareForSharing(Cell* cell) {
  if (cell->kind == CellKind::String) hashString(fromCell(cell));
  if (cell->kind == CellKind::Map) sortIfWorthwhile(static_cast<MapCell*>(cell));
}

Cell* cloneCell(const Cell* cell) {
  const size_t capacity = cell->kind == CellKind::Map ? cell->capacity : cell->size;
  Cell* copy = allocateCell(cell->kind, capacity);
  std::memcpy(copy, cell, cellBytes(cell->kind, capacity));
  copy->holders = 1;
  copy->capacity = static_cast<uint32_t>(capacity);
  return copy;
}

}  // namespace

Cell* allocateCell(CellKind kind, size_t capacity) {
  if (capacity > kMaxCapacity) memory::exhausted();
  auto* cell = static_cast<Cell*>(memory::allocateBlock(cellBytes(kind, capacity)));
  *cell = Cell{1, kind, false, false, false, 0, static_cast<uint32_t>(capacity)};
  return cell;
}

Cell* growCell(Cell* cell, size_t capacity) {
  if (capacity <= cell->capacity) return cell;
  if (capacity > kMaxCapacity) memory::exhausted();
  const size_t room = std::clamp(size_t{cell->capacity} * 2, capacity, kMaxCapacity);
  cell =
      static_cast<Cell*>(memory::resizeBlock(cell, cellBytes(cell->kind, cell->capacity), cellBytes(cell->kind, room)));
  cell->capacity = static_cast<uint32_t>(room);
  return cell;
}

void freeCell(Cell* cell) { memory::freeBlock(cell, cellBytes(cell->kind, cell->capacity)); }

void destroyLocal(Slot slot) {
  if (isLeaf(asCell(slot))) return freeCell(asCell(slot));
  walkCells(
      asCell(slot), [](Slot child) { return releaseIsLast(child); }, [](Cell* cell) { freeCell(cell); });
}

Cell* replaceWithCopy(Slot& slot) {
  Cell* copy = cloneCell(asCell(slot));
  forEachChild(copy, retain);
  release(std::exchange(slot, fromCell(copy)));
  return copy;
}

Slot freeze(Slot slot) {
  if (freezeIsFirst(slot)) walkCells(asCell(slot), freezeIsFirst, prepareForSharing);
  return slot;
}

void drop(Slot slot) {
  if (dropIsLast(slot)) walkCells(asCell(slot), dropIsLast, freeCell);
}

Cell* unshareFrozen(Slot& slot) {
  if (asCell(slot)->holders == Cell::kFrozen + 1) return asCell(slot);
  Cell* copy = cloneCell(asCell(slot));
  copy->holders = Cell::kFrozen + 1;
  forEachChild(copy, freeze);
  drop(std::exchange(slot, fromCell(copy)));
  return copy;
}

void immortalize(Slot slot, std::vector<Cell*>& owned) {
  const auto isFirst = [](Slot child) {
    if (!isCounted(child)) return false;
    asCell(child)->holders = Cell::kFrozen | Cell::kImmortal;
    return true;
  };
  if (!isFirst(freeze(slot))) return;
  walkCells(asCell(slot), isFirst, [&](Cell* cell) { owned.push_back(cell); });
}

CellCopier::CellCopier() {
  PBML_ASSERT(activeCopier == nullptr, "A thread copies one game at a time.");
  activeCopier = this;
}

CellCopier::~CellCopier() { activeCopier = nullptr; }

CellCopier& CellCopier::ofThisThread() {
  PBML_ASSERT(activeCopier != nullptr, "The parts of a game are copied only as a whole.");
  return *activeCopier;
}

void CellCopier::copy(Slot original, Slot& into) {
  PBML_ASSERT(into == 0, "A copy replaces nothing.");
  copyOne(original, into);
  while (!waiting_.empty()) {
    const auto [part, place] = waiting_.back();
    waiting_.pop_back();
    copyOne(part, *place);
  }
}

void CellCopier::copyOne(Slot original, Slot& into) {
  if (!isCounted(original)) {
    into = original;
    return;
  }
  const Cell* const cell = asCell(original);
  PBML_ASSERT(cell->frozen(), "A settled game holds only frozen cells.");
  Cell* unshared = nullptr;
  Cell*& copied = cell->holders == Cell::kFrozen + 1 ? unshared : copiesOfShared_[original];
  if (copied != nullptr) {
    into = freeze(fromCell(copied));
    return;
  }
  // Nothing may throw while the copy still points at the original's parts.
  const size_t most = waiting_.size() + (isLeaf(cell) ? 0 : 2 * size_t{cell->size});
  if (most > waiting_.capacity()) waiting_.reserve(2 * most);
  copied = cloneCell(cell);
  copied->holders = Cell::kFrozen + 1;
  forEachChild(copied, [&](Slot& part) {
    if (isCounted(part)) waiting_.emplace_back(std::exchange(part, 0), &part);
  });
  into = fromCell(copied);
}

Value Value::holder() {
  Value value;
  value.counted_ = true;
  if (memory::meter.account != nullptr) value.account_ = memory::meter.account->shared_from_this();
  return value;
}

Value Value::cell(Slot slot) {
  if (!isCounted(slot)) return Value(slot);
  Value value = holder();
  value.slot_ = freeze(slot);
  return value;
}

Value Value::copyOfCell() const {
  if (activeCopier != nullptr) {
    Value value = holder();
    activeCopier->copy(slot_, value.slot_);
    return value;
  }
  Value value(freeze(slot_));
  value.counted_ = true;
  value.account_ = account_;
  return value;
}

void Value::dropCell() {
  const memory::AccountScope scope(account_.get());
  drop(slot_);
}

}  // namespace pbml::vm
