#include "vm/value/map.hpp"

#include <algorithm>
#include <cstring>

#include "vm/value/map_probe.hpp"

namespace pbml::vm {
namespace {

constexpr uint32_t kFirstMapCapacity = 4;

template <bool StringKeys>
uint32_t* probeAll(MapCell* map, Slot key) {
  uint32_t* const buckets = map->buckets();
  for (uint32_t at = homeBucket<StringKeys>(map, key);; at = (at + 1) & bucketMask(map)) {
    if (buckets[at] == 0) return buckets + at;
    const Slot other = map->entries()[buckets[at] - 1].key;
    if (other == key) return buckets + at;
    if (StringKeys && hashString(other) == hashString(key) && asText(other) == asText(key)) return buckets + at;
  }
}

/// Closes the gap, so that no probe for a later key stops short at it.
void emptyBucket(MapCell* map, uint32_t gap) {
  uint32_t* const buckets = map->buckets();
  const uint32_t mask = bucketMask(map);
  for (uint32_t at = (gap + 1) & mask; buckets[at] != 0; at = (at + 1) & mask) {
    const uint32_t home = homeBucket(map, map->entries()[buckets[at] - 1].key);
    if (((at - home) & mask) < ((at - gap) & mask)) continue;
    buckets[gap] = buckets[at];
    gap = at;
  }
  buckets[gap] = 0;
}

/// The last entry takes the place of the one erased.
MapEntry eraseAt(MapCell* map, const uint32_t* bucket) {
  const uint32_t position = *bucket;
  MapEntry& entry = map->entries()[position - 1];
  emptyBucket(map, static_cast<uint32_t>(bucket - map->buckets()));
  const MapEntry& last = map->entries()[--map->size];
  if (&entry == &last) return entry;
  *probe(map, last.key) = position;
  ++map->disorder;
  return std::exchange(entry, last);
}

MapEntry& append(MapCell* map, uint32_t* bucket, MapEntry entry) {
  return map->stringKeys ? appendEntry<true>(map, bucket, entry) : appendEntry<false>(map, bucket, entry);
}

void sortEntries(MapCell* map) {
  MapEntry* const first = map->entries();
  MapEntry* const last = first + map->size;
  const auto sortBy = [&](auto less) {
    MapEntry* const middle = std::is_sorted_until(first, last, less);
    std::sort(middle, last, less);
    std::inplace_merge(first, middle, last, less);
  };
  if (map->stringKeys) {
    sortBy([](const MapEntry& left, const MapEntry& right) { return asText(left.key) < asText(right.key); });
  } else {
    sortBy([](const MapEntry& left, const MapEntry& right) { return left.key < right.key; });
  }
  map->disorder = 0;
  reindex(map);
}

}  // namespace

Slot makeEmptyMap(MapShape shape) {
  auto* map = static_cast<MapCell*>(allocateCell(CellKind::Map, kFirstMapCapacity));
  map->stringKeys = shape.stringKeys;
  map->holdsCells = shape.holdsCells;
  map->disorder = 0;
  reindex(map);
  return fromCell(map);
}

MapShape MapShape::of(const Program& program, TypeId map) {
  const Type& type = program.types[map];
  return {program.types[type.key].onHeap(), program.types[type.element].onHeap()};
}

Local inKeyOrder(Slot map) {
  Local ordered(retain(map));
  if (map == 0 || asMapCell(map)->disorder == 0) return ordered;
  // Order is no part of a map's value, so a local one may be sorted under its other holders.
  if (asCell(map)->frozen()) unshare(*ordered);
  sortEntries(asMapCell(*ordered));
  return ordered;
}

uint32_t* probeOnward(MapCell* map, Slot key) {
  return map->stringKeys ? probeAll<true>(map, key) : probeAll<false>(map, key);
}

MapEntry* findEntry(Slot map, Slot key) { return findEntryInline(map, key); }

void putEntry(Slot& map, MapShape shape, Slot key, Slot value) {
  if (map == 0) map = makeEmptyMap(shape);
  const Slot old = std::exchange(ownEntry(map, key).value, value);
  if (!shape.holdsCells) return;
  retain(value);
  release(old);
}

MapEntry& ownEntry(Slot& map, Slot key) {
  auto* const cell = static_cast<MapCell*>(unshare(map));
  uint32_t* const bucket = probe(cell, key);
  if (*bucket != 0) return cell->entries()[*bucket - 1];
  MapEntry& added = cell->size == cell->capacity ? insertRaw(map, {}, {key, 0}) : append(cell, bucket, {key, 0});
  if (asCell(map)->stringKeys) retain(key);
  return added;
}

MapEntry& insertRaw(Slot& map, MapShape shape, MapEntry entry) {
  if (map == 0) map = makeEmptyMap(shape);
  if (asCell(map)->size == asCell(map)->capacity) {
    map = fromCell(growCell(asCell(map), size_t{asCell(map)->capacity} * 2));
    reindex(asMapCell(map));
  }
  return append(asMapCell(map), probe(asMapCell(map), entry.key), entry);
}

void eraseKey(Slot& map, Slot key) {
  if (map == 0 || (asCell(map)->holders != 1 && findEntry(map, key) == nullptr)) return;
  auto* const cell = static_cast<MapCell*>(unshare(map));
  const uint32_t* const bucket = probe(cell, key);
  if (*bucket == 0) return;
  const MapEntry erased = eraseAt(cell, bucket);
  if (cell->stringKeys) release(erased.key);
  if (cell->holdsCells) release(erased.value);
}

void eraseRaw(Slot map, MapEntry* entry) { eraseAt(asMapCell(map), probe(asMapCell(map), entry->key)); }

void sortIfWorthwhile(MapCell* map) {
  constexpr uint64_t kEntriesPerChange = 64;
  if (map->disorder != 0 && map->disorder * kEntriesPerChange >= map->size) sortEntries(map);
}

void reindex(MapCell* map) {
  map->hashShift = static_cast<uint64_t>(std::countl_zero(bucketMask(map)));
  uint32_t* const buckets = map->buckets();
  std::memset(buckets, 0, sizeof(uint32_t) * MapCell::kBucketsPerEntry * map->capacity);
  for (uint32_t position = 0; position < map->size; ++position) {
    uint32_t at = homeBucket(map, map->entries()[position].key);
    while (buckets[at] != 0) at = (at + 1) & bucketMask(map);
    buckets[at] = position + 1;
  }
}

}  // namespace pbml::vm
