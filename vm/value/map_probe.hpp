#pragma once

#include "vm/value/map.hpp"
#include "vm/value/string.hpp"

// Finding a key's bucket, for the map itself and for the ops that inline it.

namespace pbml::vm {

template <bool StringKeys>
uint32_t homeBucket(const MapCell* map, Slot key) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  const auto bits = static_cast<uint64_t>(key);
  const uint64_t hash = StringKeys ? hashString(key) : ((bits ^ (bits >> 32U)) * kGoldenRatio) >> 32U;
  return static_cast<uint32_t>((hash * map->capacity * MapCell::kBucketsPerEntry) >> 32U);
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

[[gnu::always_inline]] inline Entry* findEntryInline(Slot map, Slot key) {
  if (map == 0) return nullptr;
  const uint32_t position = *probe(asMapCell(map), key);
  return position == 0 ? nullptr : asMapCell(map)->entries() + position - 1;
}

}  // namespace pbml::vm
