#pragma once

#include <span>

#include "core/program/program.hpp"
#include "vm/value/cell.hpp"

namespace pbml::vm {

struct MapEntry {
  Slot key;
  Slot value;
};

/// A hash table over an array of entries, which is put in key order only when something goes through it.
/// `capacity` entries follow, then the buckets, each 0 or an entry's position plus 1.
struct MapCell : Cell {
  /// Few enough collide that a look-up seldom mispredicts a branch.
  static constexpr uint32_t kBucketsPerEntry = 4;

  /// How many insertions and erasures have disturbed the order.
  uint64_t disorder;
  /// A key's first bucket is its hash of 32 bits shifted right by this.
  uint64_t hashShift;

  MapEntry* entries() { return reinterpret_cast<MapEntry*>(this + 1); }
  uint32_t* buckets() { return reinterpret_cast<uint32_t*>(entries() + capacity); }
};

inline MapCell* asMapCell(Slot slot) { return static_cast<MapCell*>(asCell(slot)); }

/// In no particular order, unless the map comes from `inKeyOrder`.
inline std::span<MapEntry> entriesOf(Slot map) {
  return map == 0 ? std::span<MapEntry>() : std::span<MapEntry>(asMapCell(map)->entries(), asCell(map)->size);
}

/// What a map's cell must know of its type.
struct MapShape {
  bool stringKeys = false;
  bool holdsCells = false;

  static MapShape of(const Program& program, TypeId map);
};

/// A new local map.
Slot makeEmptyMap(MapShape shape);
/// An equal map whose entries are in key order.
Local inKeyOrder(Slot map);
/// Null if the key is missing.
MapEntry* findEntry(Slot map, Slot key);
/// Sets a key of a local map, and retains the key and the value.
void putEntry(Slot& map, MapShape shape, Slot key, Slot value);
/// Of a local map; the key may be missing.
void eraseKey(Slot& map, Slot key);
/// An entry that may be changed, of a local map that is not the slot 0. One that was missing has the value 0.
MapEntry& ownEntry(Slot& map, Slot key);

// For a map that is empty or known to have one holder, local or frozen. They count nothing.

/// The key must be missing.
MapEntry& insertRaw(Slot& map, MapShape shape, MapEntry entry);
void eraseRaw(Slot map, MapEntry* entry);
/// Restores key order, where that costs little more than the changes which disturbed it.
void sortIfWorthwhile(MapCell* map);
void reindex(MapCell* map);

}  // namespace pbml::vm
