#include "vm/value/map.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <string>

#include "vm/value/string.hpp"

namespace pbml::vm {
namespace {

using Pairs = std::vector<std::pair<Slot, Slot>>;

Pairs pairsOf(Slot map) {
  Pairs pairs;
  const Local ordered = inKeyOrder(map);
  for (const MapEntry& entry : entriesOf(*ordered)) pairs.emplace_back(entry.key, entry.value);
  return pairs;
}

TEST(Map, AgreesWithAnOrderedMapUnderRandomChanges) {
  std::mt19937_64 random(1);
  std::map<Slot, Slot> expected;
  Local map;
  for (Slot step = 0; step < 20'000; ++step) {
    // Multiples of a large power of two crowd the buckets of a poor hash.
    const Slot key = (static_cast<Slot>(random() % 400) - 200) * (Slot{1} << 32);
    MapEntry* entry = findEntry(*map, key);
    ASSERT_EQ(entry != nullptr, expected.contains(key));
    if (entry != nullptr && random() % 2 == 0) {
      eraseRaw(*map, entry);
      expected.erase(key);
    } else {
      putEntry(*map, {}, key, step);
      expected[key] = step;
    }
    if (step % 997 == 0) {
      ASSERT_EQ(pairsOf(*map), Pairs(expected.begin(), expected.end()));
    }
  }
}

TEST(Map, ChangingACopyLeavesTheOriginal) {
  Local original;
  putEntry(*original, {}, 1, 10);
  Local copy(retain(*original));
  putEntry(*copy, {}, 1, 11);
  EXPECT_EQ(pairsOf(*original), (Pairs{{1, 10}}));
  EXPECT_EQ(pairsOf(*copy), (Pairs{{1, 11}}));
}

TEST(Map, FindsStringKeysByContent) {
  const MapShape shape{.stringKeys = true};
  Local map;
  for (Slot i = 0; i < 100; ++i) putEntry(*map, shape, *Local(makeString("key" + std::to_string(i))), i);
  putEntry(*map, shape, makeString(""), -1);
  EXPECT_EQ(findEntry(*map, *Local(makeString("key42")))->value, 42);
  EXPECT_EQ(findEntry(*map, makeString(""))->value, -1);
  EXPECT_EQ(findEntry(*map, *Local(makeString("key100"))), nullptr);
}

TEST(Map, GoingThroughAFrozenMapDoesNotWriteToIt) {
  Local map;
  for (Slot key = 1; key <= 1000; ++key) putEntry(*map, {}, key, 0);
  putEntry(*map, {}, 0, 0);
  const Value frozen = Value::cell(map.take());
  EXPECT_EQ(pairsOf(frozen.slot()).front().first, 0);
  EXPECT_EQ(entriesOf(frozen.slot()).back().key, 0);
}

}  // namespace
}  // namespace pbml::vm
