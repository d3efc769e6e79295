#pragma once

#include "vm/value/map.hpp"
#include "vm/value/string.hpp"

// Finding a key's bucket, for the map itself and for the ops that inline it.

namespace pbml::vm {

inline uint32_t bucketMask(const MapCell* map) { return MapCell::kBucketsPerEntry * map->capacity - 1; }

inline uint32_t bucketOfHash(const MapCell* map, uint32_t hash) { return hash >> map->hashShift; }

inline constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;

template <bool StringKeys>
uint32_t homeBucket(const MapCell* map, Slot key) {
  const auto bits = static_cast<uint64_t>(key);
  return bucketOfHash(
      map, StringKeys ? hashString(key) : static_cast<uint32_t>(((bits ^ (bits >> 32U)) * kGoldenRatio) >> 32U));
}

/// As `probe`, but without a call, so it misses an equal string in another cell. A string must not be empty.
template <bool StringKeys>
[[gnu::always_inline]] inline uint32_t* probeForSameSlot(MapCell* map, Slot key) {
  uint32_t at = StringKeys ? bucketOfHash(map, asStringCell(key)->hash) : homeBucket<false>(map, key);
  while (map->buckets()[at] != 0 && map->entries()[map->buckets()[at] - 1].key != key)
    [[unlikely]] at = (at + 1) & bucketMask(map);
  return map->buckets() + at;
}

/// There must be room, and `bucket` must be the empty one where the key would go.
template <bool StringKeys>
[[gnu::always_inline]] inline MapEntry& appendEntry(MapCell* map, uint32_t* bucket, MapEntry entry) {
  MapEntry* const added = map->entries() + map->size;
  if (map->disorder != 0 ||
      (map->size != 0 && (StringKeys ? asText(entry.key) < asText(added[-1].key) : entry.key < added[-1].key)))
    ++map->disorder;
  *bucket = ++map->size;
  *added = entry;
  return *added;
}

inline uint32_t homeBucket(const MapCell* map, Slot key) {
  return map->stringKeys ? homeBucket<true>(map, key) : homeBucket<false>(map, key);
}

uint32_t* probeOnward(MapCell* map, Slot key);

/// The bucket that holds the key, or the empty one where it would go. The first try nearly always settles it.
[[gnu::always_inline]] inline uint32_t* probe(MapCell* map, Slot key) {
  uint32_t* const home = map->buckets() + homeBucket(map, key);
  return *home == 0 || map->entries()[*home - 1].key == key ? home : probeOnward(map, key);
}

[[gnu::always_inline]] inline MapEntry* findEntryInline(Slot map, Slot key) {
  if (map == 0) return nullptr;
  const uint32_t position = *probe(asMapCell(map), key);
  return position == 0 ? nullptr : asMapCell(map)->entries() + position - 1;
}

}  // namespace pbml::vm
