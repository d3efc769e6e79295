#include "vm/value/list.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "vm/value/fault.hpp"

namespace pbml::vm {
namespace {

constexpr size_t kFirstListCapacity = 4;

}  // namespace

Slot makeEmptyList(size_t capacity, bool holdsCells) {
  Cell* cell = allocateCell(CellKind::List, capacity);
  cell->holdsCells = holdsCells;
  return fromCell(cell);
}

Slot makeList(std::span<const Slot> items, bool holdsCells) {
  if (items.empty()) return 0;
  Slot list = makeEmptyList(items.size(), holdsCells);
  appendItems(list, items, holdsCells);
  return list;
}

Cell* reserveItems(Slot& list, size_t extra, bool holdsCells) {
  if (list == 0) list = makeEmptyList(std::max(extra, kFirstListCapacity), holdsCells);
  Cell* cell = unshare(list);
  list = fromCell(growCell(cell, cell->size + extra));
  return asCell(list);
}

void pushItem(Slot& list, Slot item, bool holdsCells) {
  Cell* cell = reserveItems(list, 1, holdsCells);
  cell->slots()[cell->size++] = holdsCells ? retain(item) : item;
}

void appendItems(Slot& list, std::span<const Slot> items, bool holdsCells) {
  if (items.empty()) return;
  Cell* cell = reserveItems(list, items.size(), holdsCells);
  std::copy(items.begin(), items.end(), cell->slots() + cell->size);
  cell->size += static_cast<uint32_t>(items.size());
  if (holdsCells) std::for_each(items.begin(), items.end(), retain);
}

void pushRaw(Slot& list, Slot item, bool holdsCells) {
  if (list == 0) list = freeze(makeEmptyList(1, holdsCells));
  Cell* cell = growCell(asCell(list), asCell(list)->size + size_t{1});
  cell->slots()[cell->size++] = item;
  list = fromCell(cell);
}

void throwIndexRange(int64_t index, size_t size, Span span) {
  const std::string extent = size == 0 ? "which is empty" : fmt::format("whose indexes are 0 to {}", size - 1);
  throw Fault(Code::IndexRange, fmt::format("index {} is outside the list, {}", index, extent), span);
}

}  // namespace pbml::vm
