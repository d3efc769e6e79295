#pragma once

#include <span>

#include "core/source/span.hpp"
#include "vm/value/cell.hpp"

namespace pbml::vm {

/// The items of a list, or the fields of a struct.
inline std::span<Slot> itemsOf(Slot list) {
  return list == 0 ? std::span<Slot>() : std::span<Slot>(asCell(list)->slots(), asCell(list)->size);
}

/// A new local list with room for `capacity` items. `holdsCells` says whether its items are of a heap type.
Slot makeEmptyList(size_t capacity, bool holdsCells);
/// A new local list, which retains the items.
Slot makeList(std::span<const Slot> items, bool holdsCells);
/// Makes `list` one that may be changed in place, with room for `extra` more items.
Cell* reserveItems(Slot& list, size_t extra, bool holdsCells);
/// These two retain the items.
void pushItem(Slot& list, Slot item, bool holdsCells);
void appendItems(Slot& list, std::span<const Slot> items, bool holdsCells);

/// Appends to a list that is known to have one holder, without counting the item. An empty one becomes a frozen one.
void pushRaw(Slot& list, Slot item, bool holdsCells = false);

[[noreturn]] void throwIndexRange(int64_t index, size_t size, Span span = {});

}  // namespace pbml::vm
